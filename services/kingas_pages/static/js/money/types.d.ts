// What the API says of a club's money.

interface StatementTransfer {
  from: string;
  to: string;
  amount: number;
  reference: string;
  paid: boolean;
  payment: string | null;
}

type StatementFigure = "opening" | "played" | "corrections" | "paid" | "closing" | "paid_since" | "due";

interface Statement {
  id: string;
  club: string;
  number: number;
  currency: string;
  time_zone: string;
  since: string | null;
  before: string;
  closed_at: string;
  checkpoint: Receipt;
  receipt: Receipt;
  balances: ({ account: string } & Record<StatementFigure, number>)[];
  corrections: { source: string; postings: { account: string; amount: number }[] }[];
  transfers: StatementTransfer[];
  extract_for: string | null;
  names: Names;
  next: string | null;
}

interface BankAccount {
  iban: string | null;
  name: string | null;
}

interface RecordedPayment {
  id: string;
  from: string;
  to: string;
  amount: number;
  currency: string;
  paid_on: string | null;
  reference: string | null;
  recorded_at: string;
  reversal: { reason: string | null } | null;
  names: Names;
}

interface BankBooking {
  key: string;
  from: string;
  to: string;
  amount: number;
  paid_on: string;
  reference?: string | null;
}

interface BankRow {
  row: number;
  date: string;
  amount: number;
  currency: string;
  name: string;
  iban: string;
  text: string;
  status: string;
  matched_by: string | null;
  doubt: string | null;
  key: string | null;
  booking: BankBooking | null;
}
