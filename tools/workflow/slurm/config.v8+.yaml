# The profile of config.yaml for Snakemake 8 and later, which read this file in its place. It needs
# snakemake-executor-plugin-cluster-generic. Snakemake tries each value as a file's name, so none
# may have over 255 bytes.
executor: cluster-generic
cluster-generic-submit-cmd: >-
  sbatch --parsable --nodes=1 --ntasks=1 --no-requeue
  --job-name=sitb-{wildcards.name} --output=logs/{wildcards.name}.%j.log
  --cpus-per-task={threads} --mem={resources.mem_mb}M --time={resources.runtime}
cluster-generic-status-cmd: >-
  sh -c 'case $(squeue -h -t all -o %T --jobs="${0%%;*}" 2>&1) in
  COMPLETED) echo success;;
  *FAIL*|CANCELLED|DEADLINE|OUT_OF_MEMORY|PREEMPTED|TIMEOUT|""|*"Invalid job id"*) echo failed;;
  *) echo running;;
  esac'
cluster-generic-cancel-cmd: scancel

# Without this, version 8 gives no job more threads than the submitting node has.
cores: 4096
jobs: 100
max-jobs-per-second: 5
max-status-checks-per-second: 5
latency-wait: 60
keep-going: true
rerun-incomplete: true
