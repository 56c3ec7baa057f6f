/* The subcommands. Each takes its own name as argv[0], and returns the exit status. */
#ifndef SIT_TOOLS_CLI_COMMANDS_COMMANDS_H
#define SIT_TOOLS_CLI_COMMANDS_COMMANDS_H

int audit_command(int argc, char **argv);
int bench_command(int argc, char **argv);
int find_command(int argc, char **argv);
int generate_command(int argc, char **argv);
int plan_command(int argc, char **argv);
int probe_command(int argc, char **argv);
int publish_command(int argc, char **argv);
int review_command(int argc, char **argv);
int rules_command(int argc, char **argv);
int serve_command(int argc, char **argv);
int stats_command(int argc, char **argv);
int verify_command(int argc, char **argv);
int uci_command(int argc, char **argv);

#endif
