import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { copilot } from './copilot.ts';
import { gemini } from './gemini.ts';
import { grok } from './grok.ts';
import type { Installer } from './installer.ts';

export const INSTALLERS: Installer[] = [claude, codex, grok, gemini, copilot];
