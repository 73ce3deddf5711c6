// The service's answers and the viewer's shared shapes, for the type checker. /v1/openapi.json describes the answers.

interface Point {
  x: number;
  y: number;
}
interface Box extends Point {
  width: number;
  height: number;
}
/** A view's centre, and the tiles or km across its shorter side. */
interface Frame extends Point {
  span: number;
}
interface Named {
  id: number;
  name: string;
}
type Pen = CanvasRenderingContext2D;
type Rgb = number[];
/** The keys of a link. Those without a value are left out. */
type Address = Record<string, string | number | null | undefined>;

/** What a map shows, and how it answers the user. */
interface Scene {
  home: Frame;
  leastSpan: number;
  /** The finest step of the keyboard, if the map has a grid. */
  step?: number;
  caption(): string;
  /** Returns whether it is animating, and so wants another frame. */
  draw(pen: Pen, camera: import("./camera.js").Camera): boolean;
  describe(point: Point): string;
  length(distance: number): string;
  /** Where a measurement that aims at this point starts or ends. */
  snap(point: Point): Point;
  pick(point: Point | null): void;
  grab?(point: Point): Drag | null;
  remove?(): void;
  address(): Address;
}
interface Drag {
  move(point: Point): void;
  drop(point: Point): void;
  cancel(): void;
}
/** Takes the map's next click in place of the scene. */
interface Tool {
  hint: string;
  use(point: Point): void;
  aim?(point: Point): void;
  end?(): void;
}
/** What a zone or system is opened with. `signal` aborts when the user leaves it. */
interface Visit {
  stage: import("./stage.js").Stage;
  world: World;
  link: URLSearchParams;
  signal: AbortSignal;
}

interface World {
  live: boolean;
  seed: string;
  imported: boolean;
}
type Setting = "maxnodes" | "maxtilespernode" | "totalamountpernode" | "minthreshold";
interface Layer {
  material: string;
  materialtype: number;
  color: string;
  liquid: boolean;
  keepout: number;
  settings: Record<Setting, number> | null;
}
interface Zone extends Named {
  width: number;
  height: number;
  terrain: string;
  landmarks: (Point & { kind: "base" | "teleport" })[];
  layers: Layer[];
}
interface NodeSummary extends Box {
  id: number | null;
  material: string;
  materialtype: number;
  tiles: number;
  total: number;
  richest: number;
  short: null | "enclosed" | "stamp_limit";
}
interface NodeAnswer extends NodeSummary {
  amounts: number[];
}
interface OreNode extends NodeAnswer {
  key: string;
  layer: Layer;
  /** The amount that is drawn brightest. It stays while the node is mined, so that tiles dim. */
  bright: number;
  firstTotal: number;
  minedAt?: number;
}
interface NodeEvent extends Box {
  kind: string;
  material: string | null;
  node: number | null;
  units: number;
}
interface Extraction {
  amount: number;
  result: "mined" | "no_ore" | "needs_enabler";
}

interface Distribution {
  min: number;
  max: number;
  p5: number;
  median: number;
  p95: number;
  bars: { from: number; width: number; counts: number[] };
}
interface Rate {
  count: number;
  share: number;
}
interface Report {
  settings: Record<Setting, number>;
  keepout: number;
  short: { seeds: Rate };
  enclosed: { nodes: Rate };
  stamp_limit: { nodes: Rate };
  total_ore: Distribution | null;
  node_tiles: Distribution | null;
  richest_tile: Distribution | null;
  distance: Distribution | null;
  best: { seed: string }[];
  worst: { seed: string }[];
}
interface Sweep {
  id: number | string;
  state: "queued" | "running" | "done" | "cancelled" | "failed";
  zone: number;
  material: string;
  seeds: number;
  done: number;
  error: string | null;
  report: Report | null;
}
interface ChanceGrid {
  bin_tiles: number;
  columns: number;
  rows: number;
  values: number[];
}

interface Logistics {
  title: string;
  races: Named[];
  systems: Named[];
}
interface Colony extends Named {
  race: number;
  body: number;
  destination: number | null;
  stock: Record<string, string>;
}
interface Packet extends Point {
  id: number;
  race: number;
  destination: number;
  size: string;
  speed: string;
  stalled: boolean;
  label: string;
}
interface Waypoint extends Point {
  id: number;
  race: number;
  type: string;
  display_name: string;
  body: number | null;
}
interface StarSystem extends Named {
  time: number;
  stars: Point[];
  jump_points: (Point & { id: number; to: Named | null })[];
  bodies: (Named & Point)[];
  colonies: Colony[];
  packets: Packet[];
  fleets: (Named & Point & { race: number })[];
  waypoints: Waypoint[];
}
/** Anything on a system's map. */
interface Mark extends Point {
  key: string;
  kind: "star" | "jump" | "body" | "colony" | "packet" | "fleet" | "waypoint";
  id: number;
  name: string;
  color: string;
  facts: string;
  /** The cells of its row, after the name. */
  cells: (string | number)[];
  body?: number;
  target?: Point;
}
