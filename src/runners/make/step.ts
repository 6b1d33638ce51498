/** One command of a recipe, with its variables filled in. `UNKNOWN` stands for what cannot be read. */
export interface RecipeStep {
  target: string;
  script: string;
  env: Record<string, string>;
}
