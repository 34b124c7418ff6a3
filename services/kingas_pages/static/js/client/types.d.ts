// The client's interface, and the bodies of play. /openapi.json has every other body, for openapi-typescript.

export function createClient(options: Options): Client;

/** 128 random bits in hex, as a seat's `entropy`. */
export function randomToken(): string;

/** Leaves out what is null, undefined or empty. */
export function withQuery(path: string, query: Query): string;

/** What a call throws. Where the `code` is new to you, go by the `status`. */
export class Problem extends Error {
  constructor(status: number, code: string, detail: string, retryAfterS?: number);
  /** 0 when the server did not answer. */
  status: number;
  code: string;
  retryAfterS: number;
  /** Whether the same call may succeed later. */
  get passing(): boolean;
}

export interface Options {
  /** The server's, without `/v1`. */
  url: string;
  token?: string;
  /** For a runtime that has none of its own, such as Node 20. */
  WebSocket?: typeof WebSocket;
  onResponse?: (response: Response) => void;
  /** An answer about money may lack what happened in the last so many seconds. */
  onBehind?: (seconds: number) => void;
  onUnauthenticated?: () => void;
}

export type Query = Record<string, string | number | null | undefined>;
export type Init = RequestInit & { headers?: Record<string, string> };

/** Paths follow `/v1`. Every call but `send` is tried five times while its fault is a passing one. */
export interface Client {
  get<T>(path: string): Promise<T>;
  /** Give an `idempotencyKey` of your own to cover a restart of your program too. */
  post<T>(path: string, body?: object, idempotencyKey?: string): Promise<T>;
  put<T>(path: string, body?: object): Promise<T>;
  remove(path: string): Promise<unknown>;
  /** Every item of a list. */
  all<T>(path: string, query?: Query): Promise<T[]>;
  /** One try, for an answer that is not JSON. */
  send(path: string, init?: Init): Promise<Response>;
  live(): Live;
}

/** One WebSocket for any number of tables. Where none can be opened, it uses streams and HTTP. */
export interface Live {
  /**
   * Delivers every event after the seq `after` once and in order, and a view whenever it has caught up.
   * Resolves at `signal` or `close`, and rejects when the server refuses for good.
   * A frontend may name one of its players, which takes a socket.
   */
  follow(
    partija: string,
    listener: Listener,
    options?: { after?: number; player?: string; signal?: AbortSignal },
  ): Promise<void>;
  /** Resolves once the move is durable. A 409 means that the table has moved on. */
  move(view: Pick<View, "id" | "turn">, move: Move, options?: { player?: string }): Promise<MoveAnswer>;
  /** Replaces the connection at once, as after the device has slept. */
  reconnect(): void;
  /** Takes the connection for lost, as when the device goes offline. */
  hangUp(): void;
  close(): void;
}

export interface Listener {
  event?: (event: Envelope) => void;
  /** After a reconnection, the same view may come again. */
  view?: (view: View) => void;
  connection?: (connected: boolean) => void;
}

export interface MoveAnswer {
  turn: number;
  seq: number;
  hash: string;
  replayed: boolean;
  view: View;
}

export interface Move {
  type: string;
  card?: string;
  suit?: string;
  at?: number;
}

export interface Laid {
  seat: number;
  card: string;
}

export interface Trick {
  cards: Laid[];
  winner: number;
}

export interface Seat {
  player: string | null;
  name: string | null;
  bot: boolean;
  reserve_ms?: number | null;
}

export interface Deal {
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

export interface Settlement {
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

export interface Terms {
  rules: { last_trick_penalty: boolean; false_pass: string };
  stake: { per_point: number; currency: string } | null;
  clock: { move_s: number; reserve_s: number } | null;
  shuffle: string;
}

export interface MissedMove {
  deal: number;
  turn: number;
  move: Move;
}

export interface View extends Terms {
  id: string;
  status: string;
  seq: number;
  hash: string;
  turn: number;
  you: number | null;
  opened_by: string;
  visibility: string;
  seats: (Seat | null)[];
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

export interface Envelope {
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
