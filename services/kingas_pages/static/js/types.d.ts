// The pages' own types, and short names for the API's commonest.

type Child = Node | string | number | false | null | undefined | Child[];

interface Caller {
  id: string;
  role: string;
  name: string | null;
  token: string;
  /** The token came from elsewhere, and binding it to this browser's key would take it from there. */
  pasted?: boolean;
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

type Club = Api.Club;
type Deal = Api.DealView;
type Dispute = Api.Dispute;
type Envelope = Api.Event;
type Move = Api.Move;
type Names = Api.Names;
type Seats = Api.View["seats"];
type Sheet = Api.SheetView;
type Statement = Api.Statement;
type View = Api.View;
