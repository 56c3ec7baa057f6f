# A profile of Snakemake 7 for Slurm. It needs no accounting database. sbatch takes the partition and
# the account from $SBATCH_PARTITION and $SBATCH_ACCOUNT.
cluster: >-
  sbatch --parsable --nodes=1 --ntasks=1 --no-requeue
  --job-name=sitb-{wildcards.name} --output=logs/{wildcards.name}.%j.log
  --cpus-per-task={threads} --mem={resources.mem_mb}M --time={resources.runtime}

# This is not a script because Snakemake would give its path to a shell unquoted. Slurm soon forgets
# a job that has ended; one that in fact succeeded is run again, and finds its table made. While
# the controller does not answer, a job counts as running.
cluster-status: >-
  sh -c 'case $(squeue -h -t all -o %T --jobs="${0%%;*}" 2>&1) in
  COMPLETED) echo success;;
  *FAIL*|CANCELLED|DEADLINE|OUT_OF_MEMORY|PREEMPTED|TIMEOUT|""|*"Invalid job id"*) echo failed;;
  *) echo running;;
  esac'
cluster-cancel: scancel

jobs: 100
max-jobs-per-second: 5
max-status-checks-per-second: 5
latency-wait: 60
keep-going: true
rerun-incomplete: true
