export interface Todo {
  /** The step, as an order: "Fix the parser". */
  content: string;
  status: 'pending' | 'in_progress' | 'completed';
  /** The step while under way: "Fixing the parser". */
  activeForm: string;
}

export function isOpen({ status }: Todo): boolean {
  return status !== 'completed';
}
