// Drawn apart, and tried only on a finished product. Once keepgreen has been corrected against one, it belongs with the others.

import { edit, type Project } from '../project.ts';

export const HELD_OUT: readonly Project[] = [
  {
    name: 'spiral-project/ihatemoney',
    commit: '52e5720',
    harmless: edit('ihatemoney/models.py', '"spent": -1.0 * spent[member.id]', '"spent": spent[member.id] * -1.0'),
    fault: edit('ihatemoney/models.py', '- spent[person.id]', '+ spent[person.id]'),
    unloaded: edit('docker-compose.yml', 'services:', 'services: # For development.'),
  },
  {
    name: 'jrnl-org/jrnl',
    commit: '90de494',
    harmless: edit('jrnl/time.py', 'if hasDate and not hasTime:', 'if not hasTime and hasDate:'),
    fault: edit('jrnl/time.py', 'default_hour or 0', 'default_hour and 0'),
    unloaded: edit('docs_theme/assets/colors.css', '#fcfcfc', '#fcfcfd'),
  },
  {
    name: 'flaskbb/flaskbb',
    commit: '4b78af8',
    harmless: edit(
      'flaskbb/utils/helpers.py',
      'if topic.last_updated < read_cutoff:',
      'if read_cutoff > topic.last_updated:',
    ),
    fault: edit(
      'flaskbb/utils/helpers.py',
      'forum.last_post_created > forumsread.last_read',
      'forum.last_post_created < forumsread.last_read',
    ),
    unloaded: edit('flaskbb/themes/aurora/src/scss/_misc.scss', 'margin-bottom: 60px', 'margin-bottom: 64px'),
  },
  {
    name: 'open-cli-tools/concurrently',
    commit: '8b15b92',
    harmless: edit('src/flow-control/restart-process.ts', 'Math.pow(2, index) * 1000', '1000 * Math.pow(2, index)'),
    fault: edit('src/flow-control/restart-process.ts', 'this.tries < 0', 'this.tries > 0'),
    unloaded: edit('.vscode/settings.json', '[100]', '[120]'),
  },
  {
    name: 'http-party/http-server',
    commit: '741ae2b',
    harmless: edit('lib/core/index.js', 'const total = stat.size;', 'const { size: total } = stat;'),
    fault: edit('lib/core/index.js', '(end - start) + 1', '(end - start) + 2'),
    unloaded: edit('Dockerfile', 'node:16-alpine', 'node:20-alpine'),
  },
  {
    name: 'spliit-app/spliit',
    commit: 'edcf11e',
    harmless: edit('src/lib/totals.ts', 'if (!from && !to)', 'if (!to && !from)'),
    fault: edit('src/lib/totals.ts', 'payer.paidCount += 1', 'payer.paidCount += 2'),
    unloaded: edit('src/app/globals.css', '--primary: 163 94% 24%', '--primary: 163 94% 25%'),
  },
  {
    name: 'mtlynch/picoshare',
    commit: '708a3bf',
    harmless: edit('picoshare/file_lifetime.go', 'years * daysPerYear', 'daysPerYear * years'),
    fault: edit('picoshare/file_lifetime.go', 'value > 1', 'value > 0'),
    unloaded: edit('fly.toml', 'hard_limit = 25', 'hard_limit = 30'),
  },
  {
    name: 'sigoden/dufs',
    commit: '30587ce',
    harmless: edit('src/utils.rs', 'end < size && start <= end', 'start <= end && end < size'),
    fault: edit('src/utils.rs', '(size - offset, size - 1)', '(size - offset, size - 2)'),
    unloaded: edit('Dockerfile', 'STOPSIGNAL SIGINT', 'STOPSIGNAL SIGTERM'),
  },
];
