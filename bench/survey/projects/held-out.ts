// Drawn apart, and tried only on a finished product. Once keepgreen has been corrected against one, it belongs with the others.

import { edit, type Project } from '../project.ts';

export const HELD_OUT: readonly Project[] = [
  {
    name: 'muety/wakapi',
    commit: 'b6b2b02',
    harmless: edit('utils/date.go', 't2.After(to)', 'to.Before(t2)'),
    fault: edit('utils/date.go', 'BeginOfDay(t1).AddDate(0, 0, 1)', 'BeginOfDay(t1).AddDate(0, 0, 2)'),
    unloaded: edit('tailwind.config.js', 'colors.emerald', 'colors.teal'),
  },
  {
    name: 'axllent/mailpit',
    commit: '408b30d',
    harmless: edit('internal/tools/snippets.go', 'text == "" && html == ""', 'html == "" && text == ""'),
    fault: edit('internal/tools/snippets.go', 'limit := 200', 'limit := 100'),
    unloaded: edit('server/ui-src/assets/styles.scss', '#2d4a5d', '#2d4a5e'),
  },
  {
    name: 'sissbruecker/linkding',
    commit: '65813a7',
    harmless: edit('bookmarks/utils.py', 'if now.day < value.day:', 'if value.day > now.day:'),
    fault: edit('bookmarks/utils.py', '.days // 7', '.days // 70'),
    unloaded: edit('bookmarks/styles/auth.css', '350px', '360px'),
  },
  {
    name: 'babybuddy/babybuddy',
    commit: 'fa8bf4c',
    harmless: edit('core/utils.py', 'duration.days * 24', '24 * duration.days'),
    fault: edit('core/utils.py', 'remainder, 60', 'remainder, 61'),
    unloaded: edit('babybuddy/static_src/scss/global.scss', '(.2rem, .12rem', '(.2rem, .13rem'),
  },
  {
    name: 'orhun/rustypaste',
    commit: '7be7bd6',
    harmless: edit('src/mime.rs', 'from(&file_name)', 'from(file_name.as_str())'),
    fault: edit(
      'src/mime.rs',
      'unwrap_or(false)\n        {\n            mime_type',
      'is_none()\n        {\n            mime_type',
    ),
    unloaded: edit('extra/systemd/rustypaste.service', 'Rustypaste server', 'Rustypaste'),
  },
  {
    name: 'isso-comments/isso',
    commit: '9c24f9b',
    harmless: edit('isso/utils/__init__.py', '+ "." + "0"', '+ ".0"'),
    fault: edit('isso/utils/__init__.py', '["0000"] * 5', '["0000"] * 4'),
    unloaded: edit('docker-compose.yml', 'services:', 'services: # For development.'),
  },
  {
    name: 'typicode/json-server',
    commit: '89a34a4',
    harmless: edit('src/paginate.ts', 'start + safePerPage', 'safePerPage + start'),
    fault: edit('src/paginate.ts', 'currentPage < pages', 'currentPage <= pages'),
    unloaded: edit('fixtures/db.json5', 'typicode', 'someone'),
  },
  {
    name: 'CorentinTh/enclosed',
    commit: '461c3d4',
    harmless: edit(
      'packages/lib/src/notes/notes.models.ts',
      '!encryptionKey || hasInvalidSegments',
      'hasInvalidSegments || !encryptionKey',
    ),
    fault: edit('packages/lib/src/notes/notes.models.ts', ".join(':')", ".join(';')"),
    unloaded: edit('packages/app-client/src/app.css', '--radius: 0.5rem', '--radius: 0.6rem'),
  },
];
