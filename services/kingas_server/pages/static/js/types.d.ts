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

type Names = Record<string, string | null>;

interface Move {
  type: string;
  card?: string;
  suit?: string;
  at?: number;
}

interface Laid {
  seat: number;
  card: string;
}

interface Trick {
  cards: Laid[];
  winner: number;
}

interface Charge {
  seat: number;
  points: number;
  reason: string;
  turn: number;
}

interface Seat {
  player: string | null;
  name: string | null;
  bot: boolean;
  reserve_ms?: number | null;
}

type Seats = (Seat | null)[];

interface Deal {
  number: number;
  game: string;
  dealer: number;
  phase: string;
  hand: string[] | null;
  hands: string[][] | null;
  cards_left: number[];
  request: Move | null;
  turned: string[];
  trump: string | null;
  trick: Laid[];
  last_trick: Trick | null;
  tricks_won: number[];
  taken: number[];
  count: { total: number; cards: Laid[] } | null;
  rows: Record<string, { low: string; high: string } | null> | null;
}

interface Settlement {
  revision: number;
  totals: number[];
  winners: number[];
  differences: number[][];
  results: number[];
  amounts: number[];
  currency: string | null;
  transfers: { from: number; to: number; amount: number }[];
  contestable_until: string;
  open_disputes: number;
}

interface Terms {
  rules: { last_trick_penalty: boolean; false_pass: string };
  stake: { per_point: number; currency: string } | null;
  clock: { move_s: number; reserve_s: number } | null;
  shuffle: string;
}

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

interface MissedMove {
  deal: number;
  turn: number;
  move: Move;
}

interface View extends Terms {
  id: string;
  status: string;
  seq: number;
  hash: string;
  turn: number;
  you: number | null;
  opened_by: string;
  visibility: string;
  seats: Seats;
  deal: Deal | null;
  previous_deal: { number: number; scores: number[] } | null;
  to_move: number | null;
  deadline: string | null;
  legal_moves: Move[];
  scores: number[][];
  totals: number[];
  settlement: Settlement | null;
  disputes: number;
  club: string | null;
  away: number[];
  votes: number[];
  markable: { seat: number; after: string }[];
  missed: MissedMove[];
  ended: string | null;
  rematch: string | null;
  reserved: { rematch_of: string; players: (string | null)[] } | null;
  ruled_deals?: { deal: number; played: number[] }[];
}

interface Envelope {
  stream: string;
  seq: number;
  at: string;
  type: string;
  // biome-ignore lint/suspicious/noExplicitAny: its shape depends on `type`, and new types may come.
  data: Record<string, any>;
  sealed: string | null;
  prev: string;
  hash: string;
  private?: { cards: string[] };
  secret?: Record<string, unknown> | null;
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
