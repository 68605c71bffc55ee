/** FNV-1a, for noticing a change in short text. Loading node:crypto would cost a hook more than its own work does. */
export function shortHash(text: string): string {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return (hash >>> 0).toString(36);
}

export const loadCrypto = (): typeof import('node:crypto') => require('node:crypto');

export const contentHash = (bytes: Buffer): string => loadCrypto().createHash('sha256').update(bytes).digest('hex');
