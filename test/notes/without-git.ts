import { sandbox } from '../support/sandbox.ts';

// For tests in which git plays no part, and would only cost time.

export function started(...flags: string[]) {
  const box = sandbox({ git: false });
  box.ok('init', '--goal', 'Ship the kiosk', ...flags);
  return box;
}

/** A task written by hand, in an older layout. */
export const byHand = () => sandbox({ git: false, fixture: 'mrs-by-hand' });
