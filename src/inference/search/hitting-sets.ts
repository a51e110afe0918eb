export interface HittingSetSearch {
  /** The sets to meet, the smallest first. Each lists its members in the order in which to try them. */
  readonly sets: readonly (readonly number[])[];
  /** Whether to give up on every superset of `partial`. */
  readonly prune?: (partial: readonly number[]) => boolean;
  /** Returning false ends the search. */
  readonly visit: (hittingSet: readonly number[]) => boolean;
  readonly maxSteps: number;
}

/** How many unmet sets are compared to find a narrow one to branch on. */
const branchChoices = 48;

/**
 * Visits each minimal hitting set once, by the MMCS algorithm of Murakami and Uno, and tells whether it reached the end.
 * Groups of sets are bit vectors, so that a step costs a pass over a few words for each chosen member.
 */
export function visitMinimalHittingSets({ sets, prune, visit, maxSteps }: HittingSetSearch): boolean {
  const words = Math.ceil(sets.length / 32);
  const metBy: Uint32Array[] = [];
  const everySet = new Uint32Array(words);
  const mark = (vector: Uint32Array, index: number): void => {
    vector[index >> 5] = (vector[index >> 5] as number) | (1 << (index & 31));
  };
  sets.forEach((set, index) => {
    mark(everySet, index);
    for (const member of set) {
      metBy[member] ??= new Uint32Array(words);
      mark(metBy[member], index);
    }
  });
  const barred = new Uint8Array(metBy.length);
  const chosen: number[] = [];
  // For each depth: the unmet sets, then for each chosen member the sets that it alone meets.
  const states = [everySet];
  let steps = 0;

  function narrowestUnmet(state: Uint32Array): number[] | undefined {
    let best: readonly number[] | undefined;
    let bestWidth = Number.POSITIVE_INFINITY;
    for (let word = 0, seen = 0; word < words && seen < branchChoices && bestWidth > 1; word++) {
      for (let bits = state[word] as number; bits !== 0; bits &= bits - 1, seen++) {
        const set = sets[word * 32 + 31 - Math.clz32(bits & -bits)] as readonly number[];
        let width = 0;
        for (const member of set) width += 1 - (barred[member] as number);
        if (width < bestWidth) [best, bestWidth] = [set, width];
      }
    }
    return best?.filter((member) => !barred[member]);
  }

  /** Fills the next depth's state. False where an earlier member would no longer be needed. */
  function add(member: number): boolean {
    const depth = chosen.length;
    const state = states[depth] as Uint32Array;
    states[depth + 1] ??= new Uint32Array((depth + 2) * words);
    const next = states[depth + 1] as Uint32Array;
    const met = metBy[member] as Uint32Array;
    for (let row = depth; row >= 0; row--) {
      let left = 0;
      for (let word = 0, at = row * words; word < words; word++, at++) {
        next[at] = (state[at] as number) & ~(met[word] as number);
        left |= next[at] as number;
      }
      if (left === 0 && row > 0) return false;
    }
    for (let word = 0; word < words; word++)
      next[(depth + 1) * words + word] = (state[word] as number) & (met[word] as number);
    return true;
  }

  function descend(): boolean {
    const branches = narrowestUnmet(states[chosen.length] as Uint32Array);
    if (!branches) return visit(chosen);
    for (const member of branches) {
      if (++steps > maxSteps) return false;
      if (add(member)) {
        chosen.push(member);
        if (!prune?.(chosen) && !descend()) return false;
        chosen.pop();
      }
      barred[member] = 1;
    }
    for (const member of branches) barred[member] = 0;
    return true;
  }

  return descend();
}
