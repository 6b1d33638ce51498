import { parse } from 'dotenv';

const DOTENV_NAME = /^\.env([._-].+)?$|\.env$|^\.envrc$|^\.flaskenv$|^\.dev\.vars$/;
const EXAMPLE_NAME = /(^|[._-])(example|sample|template|dist|defaults?)(\.|$)/;

export const parseDotenv = (text: string): Record<string, string> => parse(text);

/** Whether a file of this name sets variables for real, and is not an example to copy from. */
export const isDotenvName = (name: string): boolean => DOTENV_NAME.test(name) && !EXAMPLE_NAME.test(name);
