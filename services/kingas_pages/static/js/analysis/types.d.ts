interface MoveOption {
  move: Move;
  sure: number;
  expected: number;
  error: number;
}

interface AnalysedMove {
  deal: number;
  turn: number;
  seat: number;
  move: Move;
  by: string;
  cost: number;
  options: MoveOption[];
}

interface DealtCount {
  holding: string;
  hands: number;
  count: number;
  mean: number;
  low: number;
  high: number;
}

interface Luck {
  partijas: number;
  dealt: DealtCount[];
  split: { partijas: number; result: number; cards: number; play: number };
  unanalysed: { partija: string; deals: number[] }[];
}
