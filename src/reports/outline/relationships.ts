import type { ForeignKeyReport, Report, TableReport } from '../../result/report.js';

/** A parent that the report does not hold has a name only. */
export interface Entity {
  readonly id: string;
  readonly name: string;
  /** The proven or broken key, never an undecided one. */
  readonly key: readonly string[];
  readonly table?: TableReport;
}

export interface Relationship {
  readonly child: Entity & { readonly table: TableReport };
  readonly parent: Entity;
  readonly link: ForeignKeyReport;
}

export interface Relationships {
  /** The tables that take part in a link. */
  readonly entities: readonly Entity[];
  readonly links: readonly Relationship[];
}

/** Diagrams and anchors go by position, so that no name has to be valid syntax in them. */
export const tableId = (position: number): string => `t${position + 1}`;

export function relationships({ tables }: Report): Relationships {
  const children = tables.map((table, i) => {
    const key = table.key && table.verdict !== 'undecided' ? table.key.columns : [];
    return { id: tableId(i), name: table.name, key, table };
  });
  const all: Entity[] = [...children];
  const named = (name: string): Entity => {
    const entity = all.find((each) => each.name === name) ?? { id: tableId(all.length), name, key: [] };
    if (!all.includes(entity)) all.push(entity);
    return entity;
  };
  const links = children.flatMap((child) =>
    child.table.foreignKeys.map((link) => ({ child, parent: named(link.table), link })),
  );
  const linked = new Set(links.flatMap(({ child, parent }) => [child, parent]));
  return { entities: all.filter((entity) => linked.has(entity)), links };
}
