import { shellWord } from '../lib/base/shell.ts';
import { FORMATS } from '../lib/formats/index.ts';
import { HARNESSES } from '../lib/harness/index.ts';
import { PROJECT_DROPS, TEMPORARY_NAME } from '../lib/home/drop-box.ts';

const header = (node: string): string => `#!/bin/sh
# Written by "carryover install", which also replaces it.
node=${shellWord(node)}
[ -x "$node" ] || node=node`;

export const commandLauncher = (node: string): string => `${header(node)}
self=$0
[ -L "$self" ] && self=$(readlink "$self")
exec "$node" "\${self%/*}/carryover.cjs" "$@"
`;

// A harness that also runs another's hooks answers through its own alone.
const borrowedHookChecks = (): string =>
  HARNESSES.filter(({ hookVariable }) => hookVariable)
    .map(
      ({ name, hookVariable, sessionVariable }) =>
        `if [ -n "$${hookVariable}" ]; then [ "$1" = ${name} ] || exit 0; session=$${sessionVariable}; fi`,
    )
    .join('\n');

/**
 * Spares Node's start-up where there is nothing to do: no folder above can hold state, or the session's gate
 * (lib/session/gate.ts) says to sleep through this call. Whenever it is unsure, it starts Node.
 */
export const hookLauncher = (node: string): string => `${header(node)}
exec 2>/dev/null
[ "$CARRYOVER" = off ] && exit 0
session=
${borrowedHookChecks()}
state=\${XDG_STATE_HOME:-$HOME/.local/state}/carryover

may_hold_state() {
  for marker in ${FORMATS.flatMap(({ markers }) => markers.map((marker) => `"$1"/${marker}`)).join(' ')} \\
    "$state/${PROJECT_DROPS}$1/.carryover" "\${TMPDIR:-/tmp}/${TEMPORARY_NAME}/${PROJECT_DROPS}$1/.carryover"; do
    [ -e "$marker" ] && return
  done
  [ -f "$1/.git" ]
}
cd -P . && folder=$PWD || exit 0
until may_hold_state "$folder"; do
  [ -e "$folder/.git/HEAD" ] || [ -z "$folder" ] && exit 0
  folder=\${folder%/*}
done

# Copies the payload, and gives up on a pipe that is never closed.
relay() {
  exec 3<&0
  cat <&3 & reader=$!
  { sleep 0.7; kill $reader; } >/dev/null 3<&- & guard=$!
  wait $reader
  kill $guard
}

is_asleep() {
  set -f
  # Splitting takes linear time, where trimming a long string does not.
  case $payload in '{"session_id":"'*) IFS='"'; set -- "$1" $payload; session=$5; unset IFS ;; esac
  case $session in '' | *[!A-Za-z0-9_-]*) return 1 ;; esac
  gate=$state/gates/$session
  [ -e "$gate" ] || return
  [ "$1" = prompt ] && return
  { read -r watched; read -r words; } <"$gate" && read -r calls bytes <"$gate.left" || return
  case $calls:$bytes in *[!0-9:]* | :* | *:) return 1 ;; esac
  [ "$calls" -gt 0 ] && [ "$bytes" -gt \${#payload} ] && ! [ "$watched" -nt "$gate" ] || return
  for word in $words; do case $payload in *$word*) return 1 ;; esac; done
  echo $((calls - 1)) $((bytes - \${#payload})) >"$gate.left"
}

unset NODE_OPTIONS NODE_EXTRA_CA_CERTS
export CARRYOVER_PARENT=$PPID
case $2 in
prompt | tool)
  LC_ALL=C
  payload=$(relay)
  is_asleep "$2" || printf %s "$payload" | "$node" "\${0%/*}/hook.cjs" "$@"
  ;;
*) relay | "$node" "\${0%/*}/hook.cjs" "$@" ;;
esac
exit 0
`;
