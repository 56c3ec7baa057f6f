#!/usr/bin/env bash
# Usage: slurm.sh SOURCE_DIR SITB
# Makes every four-man table through a Slurm of its own, with one job killed on the way. That Slurm
# has one node, listens on loopback, and keeps its key and state in a temporary directory.
set -euo pipefail
workflow=$1/tools/workflow
tests=$1/tests/tools/workflow
export SITB=$2 PATH=$PATH:/usr/sbin
work=$(mktemp -d)
daemons=()

finish() {
    # The last started ends first, since the others need munged.
    [ ${#daemons[@]} -lt 3 ] || timeout 10 scancel --partition=test || true
    for pid in "${daemons[@]}"; do
        kill "$pid" || true
        wait "$pid" || true
    done
    rm -rf "$work"
}
trap finish EXIT
trap 'echo "slurm.sh: line $LINENO failed" >&2; tail -n 30 "$work"/*.log >&2' ERR
cd "$work"

# Slurm's daemons listen on every address, or else on the one that the host's name stands for.
if getent ahostsv4 "$(hostname)" | grep -qv '^127\.'; then
    echo "slurm.sh: $(hostname) is not a loopback address, so Slurm would listen on the network" >&2
    exit 1
fi
address=$(getent ahostsv4 "$(hostname)" | awk 'NR == 1 { print $1 }')
read -r controller_port node_port < <(python3 -c '
import socket, sys
both = [socket.create_server((sys.argv[1], 0)) for _ in range(2)]
print(*(server.getsockname()[1] for server in both))' "$address")

unset "${!SLURM_@}" "${!SBATCH_@}" "${!SQUEUE_@}" "${!SCANCEL_@}"
export SLURM_CONF=$work/slurm.conf
cat >slurm.conf <<END
ClusterName=test
SlurmctldHost=$(hostname -s)($address)
SlurmctldPort=$controller_port
SlurmdPort=$node_port
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$work/munge.socket
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
NodeName=node NodeAddr=$address CPUs=2 RealMemory=4096
PartitionName=test Nodes=node Default=YES
END
# Left to choose, slurmd would ask systemd for a control group.
echo CgroupPlugin=cgroup/v1 >cgroup.conf

start() {
    "$@" >"$1.log" 2>&1 &
    daemons=($! "${daemons[@]}")
}
eventually() {
    for _ in {1..60}; do
        if "$@"; then return; fi
        sleep 0.5
    done
    false
}
node_is_idle() { [ "$(sinfo --noheader --format=%T)" = idle ]; }

# munged wants a socket that all can reach.
chmod 755 .
mkdir -m 700 munge state spool
mungekey --create --keyfile="$work/munge/key"
start munged --foreground --socket="$work/munge.socket" --key-file="$work/munge/key" \
    --pid-file="$work/munge/pid" --seed-file="$work/munge/seed"
eventually test -S munge.socket
start slurmctld -D
start slurmd -D -N node
eventually node_is_idle
listeners=$(ss -Hltn "sport = :$controller_port or sport = :$node_port" | awk '{ print $4 }' | sort)
[ "$listeners" = "$(printf '%s\n' "$address:$controller_port" "$address:$node_port" | sort)" ]

dir="$work/shared tables"
export NOTES=$work VICTIM=KSPvK FOLDER=$dir/classic KILL_WITH_SLURM=yes
# With CI set, Snakemake asks after its jobs every second in place of every ten.
export PYTHONDONTWRITEBYTECODE=1 XDG_CACHE_HOME=$work/cache CI=true
snakemake -s "$workflow/Snakefile" --profile "$workflow/slurm" \
    --config sitb="$tests/sitb-killed-once.sh" men=4 dir="$dir" threads=2 memory=1G \
    >snakemake.log 2>&1

"$SITB" generate --dir plain --men 4 2>plain.log
diff -r plain/classic "$FOLDER"
cmp left found
tables=$(find "$FOLDER" -name '*.wdl' | wc -l)
[ "$(grep -c 'Submitted job' snakemake.log)" -eq $((tables + 1)) ]
echo "$tables tables in $SECONDS s, with the bytes of a plain run. Slurm's jobs for $VICTIM:"
squeue --noheader --states=all --name="sitb-$VICTIM" --format='%i %T'
