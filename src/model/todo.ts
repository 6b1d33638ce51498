export interface Todo {
  /** The step, as an order: "Fix the parser". */
  content: string;
  status: 'pending' | 'in_progress' | 'completed';
  /** The step while under way: "Fixing the parser". */
  activeForm: string;
}

export interface TodoAnswer {
  /** False if the list was refused, and the old one stays. */
  accepted: boolean;
  /** What the agent reads. */
  text: string;
}

export function isOpen({ status }: Todo): boolean {
  return status !== 'completed';
}
