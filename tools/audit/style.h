/* The text of audit.css, which the build embeds in the command. */
#ifndef SIT_TOOLS_AUDIT_STYLE_H
#define SIT_TOOLS_AUDIT_STYLE_H

extern const char web_audit_css[];

#endif
