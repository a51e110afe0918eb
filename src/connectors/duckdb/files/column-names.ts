/** DuckDB takes names that differ only in the case of ASCII letters as the same. */
export function foldName(name: string): string {
  return name.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}

/** Gives blank headers a name and repeated ones a number. */
export function nameColumns(headers: readonly string[]): string[] {
  const wanted = headers.map((header) => header.replaceAll('\0', '').trim());
  const reserved = new Set(wanted.map(foldName));
  const taken = new Set<string>();
  const copies = new Map<string, number>();
  return wanted.map((header, index) => {
    const stem = header || `column_${index + 1}`;
    let name = stem;
    while (taken.has(foldName(name)) || (name !== header && reserved.has(foldName(name)))) {
      const copy = (copies.get(stem) ?? 1) + 1;
      copies.set(stem, copy);
      name = `${stem}_${copy}`;
    }
    taken.add(foldName(name));
    return name;
  });
}

/** "a, b, c and 4 more". */
export function listSome(names: readonly string[]): string {
  const shown = 5;
  return names.slice(0, shown).join(', ') + (names.length > shown ? ` and ${names.length - shown} more` : '');
}

export function renamingNotes(headers: readonly string[], names: readonly string[]): string[] {
  const repeated = names.filter((name, index) => headers[index]?.trim() && name !== headers[index]?.trim());
  return repeated.length > 0 ? [`Repeated column names are numbered: ${listSome(repeated)}.`] : [];
}
