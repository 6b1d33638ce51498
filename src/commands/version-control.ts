import { type Args, has, operands } from './options.ts';
import { type Nature, type Rule, subcommands, unless } from './rule.ts';

const looks = unless(/^(--output(=|$)|-O|--open-files)/, 'reads');

/** `git apply`, `mv` and `rm` are missing on purpose: they are edits by another name. */
export const VERSION_CONTROL: Record<string, Rule> = {
  git: subcommands(
    {
      'status diff log show blame grep shortlog describe whatchanged range-diff help version': looks,
      'ls-files ls-tree ls-remote cat-file rev-parse rev-list merge-base name-rev show-ref for-each-ref': looks,
      'check-ignore check-attr count-objects diff-tree diff-index diff-files cherry reflog': looks,
      'branch tag remote config': (args) => (has(args, LISTING) || operands(args).length === 0 ? 'reads' : 'upkeep'),
      'restore clean': 'restores',
      'commit push': 'hands-over',
      'add fetch clone init gc notes worktree sparse-checkout lfs update-index': 'upkeep',
      'merge cherry-pick revert am pull switch update-ref': 'commits',
      'checkout reset': movesHeadUnlessGivenPaths,
      rebase: unless(/^(-x|--exec)/, 'commits'),
      bisect: unless(/^run$/, 'commits'),
      submodule: unless(/^foreach$/, 'upkeep'),
      stash: ([action]) => (action === 'list' || action === 'show' ? 'reads' : 'commits'),
    },
    '-C -c --git-dir --work-tree --namespace',
  ),
  gh: subcommands({
    'pr issue run repo release': subcommands({
      'view list status diff checks watch': 'reads',
      'create comment edit close review clone': 'upkeep',
      'checkout merge': 'commits',
    }),
  }),
  'hg jj svn': subcommands(
    {
      'status st diff log show cat annotate blame info': 'reads',
      'commit ci push': 'hands-over',
      'add clone': 'upkeep',
      'revert restore': 'restores',
      'pull update up checkout merge rebase shelve unshelve new edit squash': 'commits',
    },
    '-R',
  ),
};

const LISTING = /^(-l|--list|--get.*|--contains|--merged|--no-merged|get-url)$/;

function movesHeadUnlessGivenPaths(args: Args): Nature {
  return args.slice(0, -1).includes('--') || args.at(-1) === '.' ? 'restores' : 'commits';
}
