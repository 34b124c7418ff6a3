// The parts of the HTTP API that the account's pages read.

interface Passkey {
  id: string;
  user_agent: string | null;
  created_at: string;
  last_used_at: string | null;
}

interface Device {
  id: string;
  current: boolean;
  method: string | null;
  user_agent: string | null;
  created_at: string | null;
  last_used_at: string | null;
}

interface Recovery {
  id: string;
  issued_by: string;
  issuer_role: string;
  issuer_name: string | null;
  issued_at: string;
  used_at: string | null;
}

interface Account {
  name: string | null;
  secured: boolean;
  login: string | null;
  needs_old_password: boolean;
  passkeys: Passkey[];
  frontends: { name: string; created_player: boolean }[];
  recoveries: Recovery[];
}
