/** One line of what `doctor` prints. */
export interface Finding {
  subject: string;
  text: string;
  /** Present for a fault. */
  fix?: string;
}

export type Observation = Omit<Finding, 'subject'>;
