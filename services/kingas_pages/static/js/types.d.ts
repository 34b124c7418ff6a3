// The parts of the HTTP API that the pages read. /openapi.json has the whole of it.

type Child = Node | string | number | false | null | undefined | Child[];

interface Listing<T> {
  items: T[];
  next: string | null;
}

interface Caller {
  id: string;
  role: string;
  name: string | null;
  token: string;
  /** The club that a page is about, which says what roles the caller has there. */
  club?: Club;
}

interface Visit {
  /** What the route's pattern captured. */
  params: string[];
  query: URLSearchParams;
  /** Aborted when the visitor leaves the page. */
  signal: AbortSignal;
}

type Move = import("./client/types.js").Move;
type Laid = import("./client/types.js").Laid;
type Trick = import("./client/types.js").Trick;
type Seat = import("./client/types.js").Seat;
type Deal = import("./client/types.js").Deal;
type Settlement = import("./client/types.js").Settlement;
type Terms = import("./client/types.js").Terms;
type MissedMove = import("./client/types.js").MissedMove;
type View = import("./client/types.js").View;
type Envelope = import("./client/types.js").Envelope;

type Names = Record<string, string | null>;

interface Charge {
  seat: number;
  points: number;
  reason: string;
  turn: number;
}

type Seats = (Seat | null)[];

interface Summary extends Terms {
  id: string;
  status: string;
  opened_at: string;
  seats: Seats;
  totals: number[];
  amounts: number[] | null;
  open_disputes: number;
  rulings: number;
}

interface Frame {
  turn: number;
  view: View;
  move: { seat: number; move: Move; by: string; at: string; away?: boolean } | null;
  events: Envelope[];
}

interface ScoredDeal {
  scores: number[];
  charges: Charge[];
  ruled_scores: number[] | null;
}

interface Receipt {
  stream: string;
  seq: number;
  hash: string;
  at: string;
  key: string;
  signature: string;
}

interface Dispute {
  id: string;
  partija: string;
  deal: number;
  turn: number | null;
  reason: string | null;
  opened_by: string;
  opened_at: string;
  status: string;
  ruling: Ruling | null;
  paper: "scores" | "totals" | null;
  seats: Seats;
  stake: Terms["stake"];
  withdrawn_at: string | null;
  remarks: Remark[];
}

interface Remark {
  number: number;
  seat: number;
  text: string | null;
  added_at: string;
  withdrawn_at: string | null;
}

interface Ruling {
  outcome: string;
  scores: number[] | null;
  previous_scores: number[] | null;
  replaced_by: string | null;
  reason: string | null;
  ruled_at: string;
}

interface Ruled {
  settlement: Settlement | null;
  amount_changes: number[];
}

interface Balance {
  account: string;
  currency: string;
  amount: number;
  contestable: number;
  names: Names;
}

interface Entry {
  number: number;
  at: string;
  kind: string;
  partija: string | null;
  currency: string;
  postings: { account: string; amount: number }[];
  revision?: number | null;
  reverses?: number | null;
  reference?: string | null;
  shuffle?: string | null;
  source: { stream: string };
  paid_on: string | null;
  ruling: { dispute: string; deal: number; outcome: string; reason: string | null } | null;
  names: Names;
}

interface Season {
  id: number;
  name: string | null;
  since: string;
  before: string;
}

/** The terms that a form for a table begins with. */
interface DefaultTerms {
  rules: Terms["rules"];
  per_point: number | null;
  clock: Terms["clock"];
  visibility: string;
  dispute_window_s: number;
}

interface Club {
  id: string;
  name: string | null;
  time_zone: string;
  currency: string;
  invite: string | null;
  /** Those in which the visitor may act. An owner has all four. */
  roles: string[];
  /** The visitor's. Null for staff, and for one who has only the invitation. */
  status: string | null;
  members: number;
  settings: { default_terms: DefaultTerms; highest_stake: number | null; settles_with: string };
  seasons: Season[];
}

interface Member {
  player: string;
  name: string | null;
  roles: string[];
  status: string;
  guest: boolean;
}

/** A partija that counts in a club's standings. */
interface ClubResult {
  id: string;
  at: string;
  paper: boolean;
  players: string[];
  results: number[];
  names: Names;
}

interface SheetConfirmation {
  player: string;
  by: string;
}

interface SheetChange {
  by: string;
  at: string;
  reason: string | null;
  dispute: string | null;
  before: number[][];
  /** Null for a void. */
  after: number[][] | null;
  amounts: number[];
  confirmations: SheetConfirmation[];
}

interface Sheet {
  id: string;
  club: string;
  status: "pending" | "settled" | "void";
  version: number;
  players: string[];
  seats: Seats;
  played_on: string;
  rules: Terms["rules"];
  stake: Terms["stake"];
  entered_by: string;
  entered_at: string;
  scores: number[][] | null;
  totals: number[];
  amounts: number[];
  confirmations: SheetConfirmation[];
  awaited: string[];
  proposal: SheetChange | null;
  changes: SheetChange[];
  settlement: Settlement | null;
  open_disputes: number;
  names: Names;
}
