// The client's interface. types.d.ts has the named methods, and every body.

import type * as Api from "./types.js";
import type { DealView, Event, LaidCard, Methods, Move, MoveAnswer, Raw, SeatView, View } from "./types.js";

export * from "./types.js";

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
  /**
   * An Ed25519 private key as 64 hex digits. The token is bound to it before its first change, and for good.
   * A function must give the same pair each time. Unless the key is `needed` for money, it may give null.
   */
  signingKey?: string | ((needed: boolean) => Promise<CryptoKeyPair | null>);
  /** For a runtime that has none of its own, such as Node 20. */
  WebSocket?: typeof WebSocket;
  onResponse?: (response: Response) => void;
  /** An answer about money may lack what happened in the last so many seconds. */
  onBehind?: (seconds: number) => void;
  onUnauthenticated?: () => void;
  /** Chooses the Idempotency-Key of a POST that was given none, and calls `post` with it. By default it is new. */
  withKey?: <T>(path: string, post: (key: string) => Promise<T>) => Promise<T>;
}

export type Query = Record<string, string | number | boolean | null | undefined>;
export type Init = RequestInit & { headers?: Record<string, string> };

/** Every call but `send` and those of `raw` is tried five times while its fault is a passing one. */
export interface Client extends Omit<Methods, keyof Acts>, Acts, Paths {
  raw: Raw;
  /** Binds the token now. Gives the public key, or null if there is none or the token has another. */
  bindDevice(): Promise<string | null>;
  live(): Live;
}

/** With a `signingKey` these are signed. Give what the player was `shown`, or else it is read first. */
export interface Acts
  extends Pick<
    Methods,
    "joinRematch" | "makeMove" | "askToEnd" | "enterSheet" | "correctSheet" | "voidSheet"
  > {
  takeSeat(id: string, body?: Api.NewSeat & { shown?: View }): Promise<View>;
  confirmSheet(
    id: string,
    body?: Api.NewConfirmation & { shown?: Api.SheetView },
    options?: { idempotencyKey?: string },
  ): Promise<Api.SheetView>;
  confirmPayment(id: string, body?: Api.NewSignature & { shown?: Api.Payment }): Promise<Api.Payment>;
}

/** For a route of a newer server. Paths follow `/v1`. */
export interface Paths {
  get<T>(path: string): Promise<T>;
  /** Give an `idempotencyKey` of your own to cover a restart of your program too. */
  post<T>(path: string, body?: object, idempotencyKey?: string): Promise<T>;
  put<T>(path: string, body?: object): Promise<T>;
  remove(path: string): Promise<unknown>;
  /** Every item of a list. */
  all<T>(path: string, query?: Query): Promise<T[]>;
  /** One try, for an answer that is not JSON. */
  send(path: string, init?: Init): Promise<Response>;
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
  /** Resolves once the move is durable. A 409 means that the table has moved on. To sign, it takes the whole view. */
  move(
    view: Pick<View, "id" | "turn"> & Partial<View>,
    move: Move,
    options?: { player?: string },
  ): Promise<MoveAnswer>;
  /** Replaces the connection at once, as after the device has slept. */
  reconnect(): void;
  /** Replaces a quiet socket unless it answers a ping within two seconds. Call it as often as you like. */
  probe(): void;
  /** Takes the connection for lost, as when the device goes offline. */
  hangUp(): void;
  close(): void;
}

export interface Listener {
  event?: (event: Event) => void;
  /** After a reconnection, the same view may come again. */
  view?: (view: View) => void;
  connection?: (connected: boolean) => void;
}

/** An event of any type, also of one that this release does not know. */
export interface Envelope extends Omit<Event, "type" | "data"> {
  type: string;
  // biome-ignore lint/suspicious/noExplicitAny: its shape depends on `type`.
  data: Record<string, any>;
  private?: { cards: string[] };
  secret?: Envelope["data"] | null;
}

export type Deal = DealView;
export type Laid = LaidCard;
export type Seat = SeatView;
export type Terms = Pick<View, "rules" | "stake" | "clock" | "shuffle">;
