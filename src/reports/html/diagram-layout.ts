import { Graph, graphlib, layout } from '@dagrejs/dagre';

export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

export interface Box extends Size {
  readonly id: string;
}

export interface Arrow {
  readonly from: string;
  readonly to: string;
  readonly tag?: Size;
}

/** Boxes that arrows connect. Points are centres, measured from the island's corner. */
export interface Island<B extends Box, A extends Arrow> extends Size {
  readonly boxes: readonly (B & Point)[];
  readonly arrows: readonly (A & { readonly path: string; readonly tagAt: Point })[];
}

// Dagre's own types are imported without extensions, which Node's module resolution reads as `any`.
type NodeLabel = Size & Point;
type EdgeLabel = Partial<Size & Point> & { readonly points?: readonly Point[] };

interface Edge {
  readonly v: string;
  readonly w: string;
  readonly name: string;
}

interface Layout {
  graph(): Size;
  node(id: string): NodeLabel;
  edges(): Edge[];
  edge(edge: Edge): EdgeLabel;
}

const spacing = { nodesep: 12, edgesep: 8, ranksep: 68, marginx: 20, marginy: 14 };
/** The layouts tried for one island, times its boxes, stay within this. */
const effort = 400;
const mostTries = 8;
/** The room in the page's column. Small islands share a row of this width. */
export const pageWidth = 1200;

/** Dagre's result depends on the order and direction of its input, so each attempt gives it another. */
function attemptLayout(boxes: readonly Box[], arrows: readonly Arrow[], attempt: number): Layout {
  const fromParents = attempt % 2 === 1;
  const turned = <T>(items: readonly T[]): T[] => {
    const cut = Math.floor((items.length * attempt) / mostTries);
    return [...items.slice(cut), ...items.slice(0, cut)];
  };
  const graph = new Graph({ multigraph: true });
  graph.setGraph({ ...spacing, rankdir: fromParents ? 'RL' : 'LR' });
  for (const { id, width, height } of turned(boxes)) graph.setNode(id, { width, height });
  for (const [i, { from, to, tag }] of turned([...arrows.entries()])) {
    graph.setEdge(fromParents ? to : from, fromParents ? from : to, { ...tag, labelpos: 'c' }, String(i));
  }
  layout(graph, { useDynamic: false });
  return graph;
}

const centre = ({ x = 0, y = 0 }: NodeLabel | EdgeLabel): Point => ({ x, y });

/** How far the arrows climb and fall in all. The less, the easier they are to follow. */
function climb(graph: Layout): number {
  return graph.edges().reduce((sum, { v, w }) => sum + Math.abs(graph.node(v).y - graph.node(w).y), 0);
}

/**
 * Dagre aims an arrow at a box's centre, straight through its neighbours. This one runs level across each column of
 * boxes, in the lane that dagre kept for it, and climbs only in the gaps between columns.
 */
function route(start: NodeLabel, end: NodeLabel, edge: EdgeLabel, columnWidths: ReadonlyMap<number, number>): string {
  const way = Math.sign(end.x - start.x);
  const lanes = (edge.points ?? []).slice(1, -1).filter(({ x }) => columnWidths.has(Math.round(x)));
  const stops = [
    ...[start, ...lanes, end].map((point) => ({ ...point, width: columnWidths.get(Math.round(point.x)) ?? 0 })),
    ...(edge.width ? [{ ...centre(edge), width: edge.width }] : []),
  ].sort((a, b) => way * (a.x - b.x));
  const side = (x: number, width: number): number => Math.round(x + (way * width) / 2);
  const legs = stops.slice(1).map((stop, i) => {
    const before = stops[i] ?? stop;
    const [leave, arrive] = [side(before.x, before.width), side(stop.x, -stop.width)];
    const [middle, y] = [(leave + arrive) / 2, Math.round(stop.y)];
    return `H${leave}C${middle} ${Math.round(before.y)} ${middle} ${y} ${arrive - way * 7} ${y}`;
  });
  return `M${side(start.x, start.width)} ${Math.round(start.y)}${legs.join('')}H${side(end.x, -end.width)}`;
}

function layIsland<B extends Box, A extends Arrow>(boxes: readonly B[], arrows: readonly A[]): Island<B, A> {
  const tries = Math.max(1, Math.min(mostTries, boxes.length - 1, Math.floor(effort / boxes.length)));
  const graph = Array.from({ length: tries }, (_, attempt) => attemptLayout(boxes, arrows, attempt)).reduce(
    (best, other) => (climb(other) < climb(best) ? other : best),
  );
  const placed = boxes.map((box) => ({ ...box, ...centre(graph.node(box.id)) }));
  const columnWidths = new Map(
    placed.toSorted((a, b) => a.width - b.width).map((box) => [Math.round(box.x), box.width]),
  );
  const edges = new Map(graph.edges().map((edge) => [edge.name, graph.edge(edge)]));
  return {
    width: Math.ceil(graph.graph().width),
    height: Math.ceil(graph.graph().height),
    boxes: placed,
    arrows: arrows.map((arrow, i) => {
      const edge = edges.get(String(i)) ?? {};
      const path = route(graph.node(arrow.from), graph.node(arrow.to), edge, columnWidths);
      return { ...arrow, path, tagAt: centre(edge) };
    }),
  };
}

/** Lays out each island alone, so that none is threaded through another, and sets them in rows, the largest first. */
export function layOut<B extends Box, A extends Arrow>(
  boxes: readonly B[],
  arrows: readonly A[],
): Size & { readonly islands: readonly (Island<B, A> & { readonly corner: Point })[] } {
  const whole = new Graph();
  for (const { id } of boxes) whole.setNode(id);
  for (const { from, to } of arrows) whole.setEdge(from, to);
  const components: string[][] = graphlib.alg.components(whole);
  const laid = components
    .sort((a, b) => b.length - a.length)
    .map((ids) => new Set(ids))
    .map((ids) =>
      layIsland(
        boxes.filter(({ id }) => ids.has(id)),
        arrows.filter(({ from }) => ids.has(from)),
      ),
    );
  const rowWidth = Math.max(pageWidth, ...laid.map((island) => island.width));
  let [x, y, width, height] = [0, 0, 0, 0];
  const islands = laid.map((island) => {
    if (x + island.width > rowWidth) [x, y] = [0, height];
    const corner = { x, y };
    x += island.width;
    [width, height] = [Math.max(width, x), Math.max(height, y + island.height)];
    return { ...island, corner };
  });
  return { width, height, islands };
}
