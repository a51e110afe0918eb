/**
 * A distinct count for an engine with no estimator of its own. Each value's hash falls into a bucket by its logarithm,
 * so the number of buckets in use grows with the logarithm of the distinct count and stays in the ten thousands.
 */
export const bucketsPerHalving = 1024;

function expectedBuckets(distinct: number): number {
  const shrink = 2 ** (-1 / bucketsPerHalving);
  let used = 0;
  for (let load = distinct * (1 - shrink); load > 1e-7; load *= shrink) used -= Math.expm1(-load);
  return used;
}

export function distinctFromBuckets(buckets: number): number {
  if (buckets === 0) return 0;
  let [low, high] = [buckets, 2 ** 50];
  while (high / low > 1.001) {
    const middle = Math.sqrt(low * high);
    if (expectedBuckets(middle) < buckets) low = middle;
    else high = middle;
  }
  return Math.round(low);
}
