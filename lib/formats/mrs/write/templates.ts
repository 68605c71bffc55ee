import decisions from '../../../../skill/templates/decisions.md';
import findings from '../../../../skill/templates/findings.md';
import plan from '../../../../skill/templates/plan.md';
import problems from '../../../../skill/templates/problems.md';
import progress from '../../../../skill/templates/progress.md';
import snapshot from '../../../../skill/templates/snapshot.md';
import state from '../../../../skill/templates/task_state.md';
import resources from '../../../../skill/templates/utils.md';
import type { Document } from '../../../files/document.ts';
import type { Notes } from '../../../files/notes.ts';
import { FILES } from '../layout.ts';

const TEMPLATES = { state, plan, snapshot, decisions, findings, progress, resources, problems };
export type Template = keyof typeof TEMPLATES;

export const openOrStart = (notes: Notes, name: Template): Document => notes.openToEdit(FILES[name], render(name));

/** A line whose placeholder has no value is left out. */
export const render = (name: Template, values: Record<string, string> = {}): string =>
  TEMPLATES[name].replace(/^(.*)\{(\w+)\}\n/gm, (_, label: string, key: string) =>
    values[key] ? `${label}${values[key]}\n` : '',
  );
