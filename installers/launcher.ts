import { shellWord } from '../lib/base/shell.ts';
import { FORMATS } from '../lib/formats/index.ts';
import type { Harness } from '../lib/harness/harness.ts';
import { HARNESSES } from '../lib/harness/index.ts';
import { STATUS_END, STATUS_HUNG } from '../lib/session/early-status.ts';
import { FOLDER_NOTES } from '../lib/session/gate.ts';

const header = (node: string): string => `#!/bin/sh
# Written by "carryover install", which also replaces it.
node=${shellWord(node)}
[ -x "$node" ] || node=node

# A relative entry in PATH would find a program in the repository.
use_absolute_path() {
  set -f
  IFS=:
  set -- $PATH
  unset IFS
  set +f
  PATH=
  for entry; do case $entry in /*) PATH=$PATH:$entry ;; esac; done
  PATH=\${PATH#:}
  PATH=\${PATH:-/usr/bin:/bin}
}`;

/** Needs `$start`, the folder that the caller began in. */
const FIND_PREPARED = `records=\${XDG_STATE_HOME:-$HOME/.local/state}/carryover
prepared=$records/${FOLDER_NOTES.parent}$start/${FOLDER_NOTES.name}`;

/** Needs the functions `give_input` and `give_status`, which print what Node is to read. */
const RUNNING = `# within SECONDS COMMAND...: gives up on a pipe that is never closed, or on a git that hangs.
within() {
  seconds=$1
  shift
  "$@" <&4 & worker=$!
  { trap 'kill -9 $!; wait; exit' TERM; sleep "$seconds" & wait $! && kill $worker; } >/dev/null 4<&- & guard=$!
  wait $worker
  set -- $?
  kill $guard
  return "$1"
}

git_status() {
  within "$1" . "$prepared/status"
  case $? in 0) echo '${STATUS_END}' ;; 143) echo '${STATUS_HUNG}' ;; *) false ;; esac
}

start_node() {
  { exec 2>/dev/null 5>&- 6>&-; give_input; } | CARRYOVER_WAITS=1 "$node" "$@" >&6 6>&- &
}

# Prints Node's exit code, and returns as soon as Node has written that to descriptor 5. The caller gives its own output
# as descriptor 6. With CARRYOVER_STATUS, git works while Node starts, and Node reads its answer from descriptor 3.
run_node() {
  exec 5>&1
  [ -n "$CARRYOVER_STATUS" ] || { start_node "$@"; return; }
  { exec 2>/dev/null 5>&- 6>&-; give_status; } | { exec 3<&0; start_node "$@"; } &
}`;

/** The two commands that an agent runs most often have git work while Node starts, as hooks do. */
export const commandLauncher = (node: string): string => `${header(node)}
self=$0
[ -L "$self" ] && self=$(use_absolute_path; readlink "$self")
[ "$node" != node ] || node=$(use_absolute_path; command -v node) || { echo "carryover: found no Node" >&2; exit 127; }
unset CARRYOVER_STATUS CARRYOVER_FOLDER CARRYOVER_PARENT CARRYOVER_WAITS
set -- "\${self%/*}/carryover.cjs" "$@"
case $2 in save | restore) { cd -P . && true 6>&1; } 2>/dev/null ;; *) false ;; esac || exec "$node" "$@"

start=$PWD
${FIND_PREPARED}
unset NODE_EXTRA_CA_CERTS
export CARRYOVER_PARENT=$PPID CARRYOVER_FOLDER="$start"
[ -f "$prepared/status" ] && export CARRYOVER_STATUS=1

${RUNNING}

give_input() { :; }
give_status() { use_absolute_path; git_status 15; }
{ code=$(run_node "$@"); } 4</dev/null 6>&1
code=\${code##* }
exit "\${code:-1}"
`;

const reference = (variable: string | undefined): string => (variable ? `$${variable}` : '');

/** A harness that also runs another's hooks answers through its own alone. */
const borrowingCheck = ({ name, hookVariables: { signature } }: Harness): string[] =>
  signature ? [`[ -z "$${signature}" ] || [ "$1" = ${name} ] || exit 0`] : [];

const harnessCase = ({ name, hookVariables, sessionKey, compactionSignal }: Harness): string =>
  `${name}) session=${reference(hookVariables.sessionId)} start=${reference(hookVariables.startFolder)} key=${sessionKey} signal=${typeof compactionSignal === 'string' ? compactionSignal : ''} ;;`;

/**
 * Spares Node's start where there is nothing to do: no folder above holds notes and no session here has asked for
 * attention, or the terms in the session's gate (lib/session/gate.ts) still hold. Whenever it is unsure, it starts Node.
 * The path of an idle hook uses only the shell's own commands, since starting any program would double its cost.
 */
export const hookLauncher = (node: string): string => `${header(node)}
exec 2>/dev/null
[ "$CARRYOVER" = off ] && exit 0
${HARNESSES.flatMap(borrowingCheck).join('\n')}
case $1 in
${HARNESSES.map(harnessCase).join('\n')}
*) exit 0 ;;
esac
case $session in *[!A-Za-z0-9_-]*) session= ;; esac
cd -P . || exit 0
start=\${start:-$PWD}
${FIND_PREPARED}

may_hold_notes() {
  for marker in ${FORMATS.flatMap(({ markers }) => markers.map((marker) => `"$1"/${marker}`)).join(' ')}; do
    [ -e "$marker" ] && return
  done
}

needs_attention() {
  # With no hook to signal a compaction, the transcript must be watched in any project.
  [ -z "$signal" ] && [ "$1" != stop ] && return
  for flag in "$prepared"/awake-*; do [ -e "$flag" ] && return; done
  [ -z "$session" ] || [ -e "$records/gates/$session.left" ] || return 0
  folder=$PWD
  until may_hold_notes "$folder"; do
    # A linked worktree may use the notes of the main one.
    [ -f "$folder/.git" ] && read -r _ link <"$folder/.git" && may_hold_notes "\${link%/.git/*}" && return
    [ -e "$folder/.git/HEAD" ] || [ -z "$folder" ] || [ "\${folder%/*}" = "$HOME" ] && return 1
    folder=\${folder%/*}
  done
}

case $2 in
session-end) [ -e "$records/gates/$session.left" ] && true >"$records/gates/$session.ended" && exit 0 ;;
session-start | post-compact | "$signal") ;;
*) needs_attention "$2" || exit 0 ;;
esac

use_absolute_path
unset NODE_OPTIONS NODE_EXTRA_CA_CERTS CARRYOVER_STATUS
export CARRYOVER_PARENT=$PPID CARRYOVER_FOLDER="$start"
LC_ALL=C
exec 4<&0
line_break='
'
payload= was_read= is_whole= status_now=

${RUNNING}

# Only the start of a payload is held, since a shell needs many times its size.
read_payload() {
  [ -z "$was_read" ] || return 0
  was_read=yes
  payload=$(within 0.7 dd bs=32768 count=4)
  more=
  [ \${#payload} -lt 16384 ] || { more=$(within 0.7 dd bs=32768 count=1); payload=$payload$more; }
  case $more:$payload in :*'}') is_whole=yes ;; esac
  [ -z "$session" ] || return 0
  # Splitting takes linear time, where trimming a long string does not.
  IFS='"'
  before= last=
  for word in $payload; do
    [ "$before" = "$key" ] && [ "$last" = : ] && session=$word && break
    before=$last last=$word
  done
  unset IFS
}

give_input() {
  printf %s "$payload"
  [ -n "$is_whole" ] || within 0.7 cat
}

# Loads the terms for this moment, and checks those that all moments share.
terms_hold() {
  terms= watched= patterns= output= follows= room= expires= lookout= source= place=
  [ -f "$gate.$1" ] && command . "$gate.$1" && [ "$terms" = "$1" ] && [ -e "\${source:-.}" ] || return
  IFS=$line_break
  for path in $watched; do [ ! -e "$path" ] || [ "$gate.$1" -nt "$path" ] || return; done
  [ -z "$lookout" ] || ! tail -c "+$offset" "$lookout" | grep -q -F -e "$text"
}

# Only the run that makes this file prints, so the text comes once even with a global and a project install.
print_once() {
  set -C
  [ -n "$output" ] && true >"$gate.$1-printed" && printf %s "$output"
  return 0
}

# Only the start of a prompt is matched, up to its first escape.
prompt_matches() {
  read_payload
  case $payload in *'"prompt":"'*) words=\${payload#*'"prompt":"'} ;; *) return 1 ;; esac
  IFS='"\\'
  set -- $words
  IFS=$line_break
  for pattern in $patterns; do case $1 in $pattern) return ;; esac; done
  return 1
}

prompt_sleeps() {
  [ -z "$patterns" ] || [ -e "$gate.prompted" ] || { prompt_matches && true >"$gate.prompted"; } || return
  [ -n "$follows" ] && [ ! -e "$gate.$follows-printed" ] || print_once prompt
}

read_allowance() {
  IFS=' ' read -r calls turns bytes <"$gate.left" || return
  case $calls:$turns:$bytes in *[!0-9:]* | :* | *::* | *:) return 1 ;; esac
}

tool_sleeps() {
  [ -z "$patterns" ] || { read_payload; [ -n "$is_whole" ]; } || return
  read_allowance && [ "$calls" -gt 0 ] && [ "$bytes" -gt \${#payload} ] || return
  IFS=$line_break
  for pattern in $patterns; do case $payload in *$pattern*) return 1 ;; esac; done
  echo $((calls - 1)) "$turns" $((bytes - \${#payload})) 1<>"$gate.left"
}

few_files_changed() {
  [ -z "$expires" ] || { true >"$gate.now" && [ "$gate.until" -nt "$gate.now" ]; } || return
  for path in $files; do [ -e "$path" ] && [ "$gate.stop" -nt "$path" ] || room=$((room - 1)); done
  [ "$room" -gt 0 ] && [ -f "$prepared/status" ] && status_now=$(git_status 2) || return
  case $status_now in *'${STATUS_END}') ;; *) return 1 ;; esac
  [ "$status_now" = "$status" ] && return
  [ \${#status_now} -lt $((\${#status} + 5000)) ] || return
  # Each earlier line counts as lost, as when a deleted file is back, until it is found again.
  set -- $status
  room=$((room - $#))
  for line in $status_now; do
    case $line_break$status$line_break in *"$line_break$line$line_break"*) room=$((room + 1)) && continue ;; esac
    # The lines that start with a hash name the branch and its commit.
    case $line in '#'* | /*) return 1 ;; esac
    room=$((room - 1))
  done
  [ "$room" -gt 0 ]
}

stop_sleeps() {
  [ "$PWD" = "$place" ] && read_allowance && [ "$turns" -gt 0 ] && { [ -z "$room" ] || few_files_changed; } || return
  echo "$calls" $((turns - 1)) "$bytes" 1<>"$gate.left" && print_once stop
}

# Of a global and a project install, the one that makes the file prints. It prints again if the compaction is retried.
compact_sleeps() {
  read_payload
  case $is_whole:$payload in :* | *$subagent*) return 1 ;; *$automatic*) cause=automatic ;; *) cause=manual ;; esac
  case $payload in *"$place"*) ;; *) return 1 ;; esac
  set -C
  if ! true >"$gate.compacted"; then
    [ -f "$gate.compacted" ] || return
    read -r scope <"$gate.compacted" && [ "$scope" = "$1" ] || return 0
  fi
  printf '%s\\n%s\\n%s' "$1" $cause "$output" >|"$gate.compacted" && printf %s "$output"
}

case $2 in prompt | tool | stop | pre-compact)
  set -f
  [ -n "$session" ] || read_payload
  case $session in '' | *[!A-Za-z0-9_-]*) ;; *) gate=$records/gates/$session && terms_hold "$2" && "\${2#pre-}_sleeps" "\${3:-global}" && exit 0 ;; esac
  unset IFS
esac

case $2 in session-start | stop) [ -f "$prepared/status" ] && export CARRYOVER_STATUS=1 ;; esac

give_status() {
  if [ -n "$status_now" ]; then printf '%s\\n' "$status_now"; else git_status 2; fi
}

{ : "$(run_node "\${0%/*}/hook.cjs" "$@")"; } 6>&1
exit 0
`;
