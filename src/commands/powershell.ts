/**
 * A PowerShell command, respelled so that its calls and paths are found by the parser of POSIX shells. Cmdlets and
 * syntax that the parser does not know count as edits, which are judged by their effect.
 */
export function respellPowerShell(source: string): string {
  return (
    source
      .replace(/`\r?\n/g, ' ')
      .replaceAll('\\', '/')
      // A here-string, which is how a commit message of several lines is written.
      .replace(/@(['"])\r?\n[\s\S]*?\r?\n\1@/g, '$(here-string)')
      .replace(/(\d|\*)?>\s*\$null\b/gi, '>/dev/null')
      // `if ($?) { git commit }` is the `&&` of Windows PowerShell.
      .replace(/\bif\s*\(\$(?:\?|LASTEXITCODE -\w\w 0)\)\s*\{([^{}]*)\}/gi, '$1')
      .replace(/(^|[;|\n]|&&)\s*&(?!&)/g, '$1 ')
  );
}
