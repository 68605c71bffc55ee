import { homeFolder } from '../../lib/home/folders.ts';

/** Shortens the paths in a message that start in the home folder. */
export const tilde = (text: string): string =>
  [' ', '('].reduce((shortened, lead) => shortened.replaceAll(`${lead}${homeFolder()}/`, `${lead}~/`), text);
