import { Misuse } from '../base/errors.ts';
import type { PassageView } from '../task/task.ts';

export type Scope = Map<string, string[]>;
export type Applicability = 'scope_matched' | 'check_scope' | 'recheck_required';

/** Reads `key=value; key=one,other`. A value that says nothing, such as `unknown`, is left out. */
export function parseScope(text: string): Scope {
  const scope: Scope = new Map();
  for (const pair of text
    .toLowerCase()
    .replaceAll('`', '')
    .split(/[;；]|,(?= ?[\w-]{1,40}=)/)) {
    const [key = '', ...rest] = pair.split('=').map((part) => part.trim());
    const values = rest
      .join('=')
      .split(',')
      .map((value) => value.trim())
      .filter((value) => value && value !== 'unknown');
    if (key && values.length) scope.set(key, [...(scope.get(key) ?? []), ...values]);
  }
  return scope;
}

/** The values of a repeated --scope as one scope's text. */
export function scopeText(flags: string[]): string {
  const text = flags.join('; ');
  if (text.split(/[;；]/).some((pair) => pair.trim() && !/^[^=]*[^=\s] *= *\S/.test(pair)))
    throw new Misuse('--scope takes key=value, as in --scope env=ci');
  return text;
}

/** How far a record can be trusted in the `wanted` scope. Nothing when it does not apply at all. */
export function applicability({ status, scope = '', verified }: PassageView, wanted: Scope): Applicability | undefined {
  const agreements = [...parseScope(scope)].map(
    ([key, values]) =>
      values.includes('*') || values.includes('any') || wanted.get(key)?.some((one) => values.includes(one)),
  );
  if (status === 'superseded' || agreements.includes(false)) return undefined;
  if (status === 'open' || status === 'stale' || (status === 'resolved' && !verified)) return 'recheck_required';
  return agreements.length && agreements.every(Boolean) ? 'scope_matched' : 'check_scope';
}
