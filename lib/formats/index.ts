import type { Format } from '../task.ts';
import { mrs } from './mrs/index.ts';

/** Every format that is read. Hooks load this table, so nothing in it may import a writer. */
export const FORMATS: Format[] = [mrs];
