const light = `color-scheme: light; --page: #f5f6f8; --card: #fff; --ink: #1c2330; --faint: #5b6575; --rule: #dfe3e9;
  --well: #eef1f5; --accent: #1f5fc4; --line: #8b96a7; --good: #146c3a; --good-wash: #e2f4e9; --warning: #8a5200;
  --warning-wash: #fdf0d5; --bad: #b3261e; --bad-wash: #fde7e5;`;

const dark = `color-scheme: dark; --page: #11151b; --card: #1a2029; --ink: #e4e8ee; --faint: #9aa5b4; --rule: #2e3744;
  --well: #252d39; --accent: #82b1ff; --line: #66738a; --good: #6fd69a; --good-wash: #17332a; --warning: #f2bd62;
  --warning-wash: #3a2f19; --bad: #ff958c; --bad-wash: #422222;`;

export const styles: string = `
:root { ${light} --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, 'DejaVu Sans Mono', monospace; }
@media screen { :root[data-theme=dark] { ${dark} } }
@media screen and (prefers-color-scheme: dark) { :root:not([data-theme]) { ${dark} } }
.good { --tone: var(--good); --wash: var(--good-wash); }
.warning { --tone: var(--warning); --wash: var(--warning-wash); }
.bad { --tone: var(--bad); --wash: var(--bad-wash); }

* { box-sizing: border-box; }
html { scroll-padding-top: 64px; }
body { margin: 0; background: var(--page); color: var(--ink); overflow-wrap: break-word;
  font: 14px/1.5 system-ui, -apple-system, 'Segoe UI', Roboto, sans-serif; }
[hidden], :root:not(.live) .scripted, .searching :is(#attention, #drift) { display: none !important; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
a { color: var(--accent); text-decoration: none; }
a:hover { text-decoration: underline; }
code { font: 0.93em var(--mono); white-space: pre-wrap; unicode-bidi: isolate; }
p { margin: 6px 0; }
.faint { color: var(--faint); font-size: 13px; }
button, input { font: inherit; color: inherit; background: var(--card); border: 1px solid var(--line);
  border-radius: 6px; padding: 4px 11px; }
button { cursor: pointer; }
button:hover, button[aria-pressed=true] { background: var(--well); }

nav { position: sticky; top: 0; z-index: 1; display: flex; gap: 10px; align-items: center; white-space: nowrap;
  padding: 9px max(16px, 50% - 624px); background: var(--card); border-bottom: 1px solid var(--rule); }
nav a { margin-right: auto; color: inherit; font-weight: 600; }
nav input { width: 280px; min-width: 0; }
main { max-width: 1280px; margin: 0 auto; padding: 22px 16px 48px; display: flex; flex-direction: column; gap: 16px; }
h1 { margin: 0; font-size: 21px; line-height: 1.3; }
h2 { margin: 0 0 8px; font-size: 16px; }
section, .calm { margin: 0; background: var(--card); border: 1px solid var(--rule); border-radius: 10px;
  padding: 16px 20px; }
.calm { padding-block: 10px; color: var(--good); background: var(--good-wash); border-color: transparent; }
.searching #relationships { order: 1; }
.badge { display: inline-block; padding: 0 9px; border-radius: 11px; font-size: 12.5px; line-height: 22px;
  font-weight: 600;
  color: var(--tone); background: var(--wash); }
#attention ul { margin: 0; padding: 0; list-style: none; }
#attention li { display: grid; grid-template-columns: 104px minmax(0, 1fr); gap: 8px; place-items: baseline start;
  padding: 4px 0; }
#attention li > span { max-width: 100%; }

.table > header { display: flex; gap: 12px; align-items: center; flex-wrap: wrap; }
.table h2 { margin: 0; min-width: 0; font: 700 17px var(--mono); }
.about { white-space: pre-line; margin-top: 2px; }
.verdict { margin: 12px 0; padding: 9px 14px; font-size: 15px; border-radius: 6px; background: var(--wash); }
.verdict code { font-weight: 700; }
dl { display: grid; grid-template-columns: 130px minmax(0, 1fr); gap: 3px 12px; margin: 12px 0 0; }
dt { grid-column: 1; color: var(--faint); }
dd { grid-column: 2; margin: 0; }
details { margin-top: 12px; }
summary { cursor: pointer; font-weight: 600; width: fit-content; max-width: 100%; }
details:not([open]) > summary { color: var(--faint); font-weight: 400; }
pre { margin: 6px 0 0; padding: 10px 14px; border-radius: 6px; background: var(--well); }
pre code { user-select: all; }

.scroll { overflow-x: auto; }
.scroll:has(.wide) { --edge: color-mix(in srgb, var(--line) 45%, transparent);
  /* A shadow on each side that has more to scroll to. The covers move with the content and hide it at the ends. */
  background: linear-gradient(var(--card) 0 0) left / 16px 100% no-repeat local,
    linear-gradient(var(--card) 0 0) right / 16px 100% no-repeat local,
    linear-gradient(to right, var(--edge), transparent) left / 14px 100% no-repeat,
    linear-gradient(to left, var(--edge), transparent) right / 14px 100% no-repeat; }
table { border-collapse: collapse; width: 100%; font-size: 13.5px; }
table[aria-label="Worst duplicates"] { width: auto; min-width: 40%; }
th, td { padding: 4px 18px 4px 0; text-align: left; vertical-align: baseline; border-bottom: 1px solid var(--rule); }
th { color: var(--faint); font-weight: 500; font-size: 12.5px; }
tbody tr:last-child td { border-bottom: 0; }
tbody tr:hover { background: var(--page); }
.number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
.bar { display: inline-block; width: 64px; height: 8px; margin-left: 8px; border-radius: 2px; overflow: hidden;
  background: var(--well); }
.bar i { display: block; height: 100%; background: var(--accent); }
td:nth-child(3) .bar i { background: var(--warning); }
.partitions { display: grid; grid-template-columns: auto auto minmax(60px, 360px); gap: 2px 16px; margin-top: 6px;
  justify-content: start; align-items: center; }
.partitions .bar { width: auto; margin: 0; }
.timeline { display: block; width: 100%; height: 90px; margin-top: 8px; fill: var(--accent);
  border-bottom: 1px solid var(--line); }
.timeline rect { shape-rendering: crispEdges; }
.timeline rect:hover { fill: var(--ink); }
.axis, .tools { display: flex; gap: 16px; justify-content: space-between; align-items: baseline; }
.tools span { display: flex; gap: 4px; }

@media screen { #relationships:has(.wide) { align-self: center; width: clamp(100%, 100vw - 48px, 1900px); } }
#diagram { display: block; margin: 8px auto 0; width: var(--zoomed, clamp(var(--least), 100%, var(--natural)));
  font: 12px var(--mono); }
.entity, .entity:hover { text-decoration: none; }
.entity rect { fill: var(--wash, var(--card)); stroke: var(--tone, var(--line)); }
.entity.good rect { fill: var(--well); stroke: var(--line); }
.entity text { fill: var(--faint); }
.entity text:is(.warning, .bad) { fill: var(--tone); }
.entity .name { fill: var(--ink); font-size: 13px; font-weight: 700; }
.link path { fill: none; stroke: var(--tone, var(--line)); stroke-width: 1.2; }
.link text { fill: var(--tone); text-anchor: middle; font-weight: 700; }
.link rect { fill: var(--wash); }
marker { fill: var(--tone, var(--line)); }
.picking :is(.entity, .link):not(.near), #diagram:not(.picking) .unmatched { opacity: 0.2; }
.picking .link.near path { stroke: var(--tone, var(--accent)); stroke-width: 2; }

@media (max-width: 640px) {
  section { padding: 12px; }
  dl, #attention li { display: block; }
  #attention .badge { margin-right: 6px; }
  dd { margin-left: 12px; }
}
@media print {
  * { print-color-adjust: exact; -webkit-print-color-adjust: exact; }
  body { background: none; font-size: 11px; }
  nav, .scripted, .tools { display: none !important; }
  main { display: block; padding: 0; }
  section { margin-top: 12px; padding: 10px 0 0; border-width: 1px 0 0; border-radius: 0; }
  table, .badge, .faint { font-size: 10px; }
  th, td { padding-right: 8px; }
  td code { overflow-wrap: anywhere; }
  .bar { width: 32px; }
  .scroll { overflow: visible; background: none !important; }
  tr, pre, .verdict, #relationships { break-inside: avoid; }
  h2, summary, .table > header, .about { break-after: avoid; }
  #diagram { width: min(100%, var(--natural)); max-height: 90vh; }
}
`;
