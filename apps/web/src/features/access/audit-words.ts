import type { AuditAction, AuditEntry } from "@casement/runner/api";

export const actionWords: Record<AuditAction, string> = {
  deploy: "Deployed",
  rollback: "Rolled back",
  shadow: "Started a shadow",
  discard: "Discarded a shadow or rebuild",
  pause: "Paused",
  resume: "Resumed",
  stop: "Stopped",
  delete: "Deleted a topology",
  rename: "Renamed",
  ownership: "Set the owner or tags",
  "connection.add": "Added a connection",
  "connection.change": "Changed a connection",
  "connection.delete": "Deleted a connection",
  "component.save": "Saved a component",
  "component.delete": "Deleted a component",
  "token.add": "Added a token",
  "token.withdraw": "Withdrew a token",
  "session.end": "Signed someone out",
  "file.upload": "Uploaded a file",
  "file.delete": "Deleted a file",
  "letters.send": "Sent dead letters again",
  "letters.discard": "Discarded dead letters",
  "source.renew": "Renewed source tokens",
  "sink.create": "Created a sink's table",
  "sink.configure": "Changed a running sink",
  "sink.skip": "Skipped a task",
};

export const viaWords: Record<AuditEntry["via"], string> = {
  app: "in the app",
  api: "over the API",
  command: "by the command",
  apply: "by apply",
  serve: "in the runner's setup",
};
