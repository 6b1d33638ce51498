// Which variables hold secrets, by their names.

const PROVIDERS =
  'ANTHROPIC|CLAUDE|OPENAI|CODEX|AZURE|ARM|AWS|GOOGLE|GCP|GCLOUD|CLOUDSDK|GEMINI|VERTEX|HF|HUGGING_?FACE|REPLICATE|' +
  'COPILOT|GH|GITHUB|GITLAB|CLOUDFLARE|CF|DIGITALOCEAN|HCLOUD|LINODE|OCI|ALIBABA|ALIYUN|VERCEL|NETLIFY|HEROKU|FLY|' +
  'RAILWAY|MODAL|DATABRICKS|OPENROUTER|GROQ|MISTRAL|COHERE|DEEPSEEK|XAI|TOGETHER|FIREWORKS|FAL|DASHSCOPE|QWEN|OPENCODE';
const SECRET =
  /(^|_)(KEY|APIKEY|TOKEN|SECRETS?|PASSWORD|PASSWD|PASS|PWD|PASSPHRASE|CREDENTIALS?|AUTH|PAT|DSN|SALT|WEBHOOK)(_|$)|PASSWORD$/i;
/** These lead to a provider's credentials, and hold none. */
const LEADS_TO_CREDENTIALS = /^(AWS_(DEFAULT_)?PROFILE|AWS_ROLE_ARN|ANTHROPIC_CUSTOM_HEADERS)$/;
const OF_PROVIDER = new RegExp(`^(${PROVIDERS})_`, 'i');

export function isSecretName(name: string): boolean {
  return name !== 'PWD' && SECRET.test(name);
}

/** Tests often switch on live calls when they see one. New model providers keep appearing, and all use `_API_KEY`. */
export function isProviderCredential(name: string): boolean {
  return /._API_KEY$/i.test(name) || LEADS_TO_CREDENTIALS.test(name) || (OF_PROVIDER.test(name) && isSecretName(name));
}
