/** A set of a table's columns: bit `i` stands for the column at position `i`. */
export type ColumnSet = bigint;

export function setOf(positions: Iterable<number>): ColumnSet {
  let set = 0n;
  for (const position of positions) set |= 1n << BigInt(position);
  return set;
}

export function positionsOf(set: ColumnSet): number[] {
  const bits = set.toString(2);
  const positions: number[] = [];
  for (let index = bits.length - 1; index >= 0; index--)
    if (bits[index] === '1') positions.push(bits.length - 1 - index);
  return positions;
}

export function isSubset(part: ColumnSet, whole: ColumnSet): boolean {
  return (part & whole) === part;
}
