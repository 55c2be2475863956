const contentSecurityPolicy = [
  "default-src 'none'",
  // The script sandbox is WebAssembly. No JavaScript is ever made from text.
  "script-src 'self' 'wasm-unsafe-eval'",
  // The code editor and the dialogs add style elements as they open.
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "font-src 'self' data:",
  "connect-src 'self'",
  "worker-src 'self'",
  "base-uri 'none'",
  "form-action 'self'",
  "frame-ancestors 'none'",
].join("; ");

export const securityHeaders = {
  "content-security-policy": contentSecurityPolicy,
  "x-content-type-options": "nosniff",
  "referrer-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "cache-control": "no-store",
};
