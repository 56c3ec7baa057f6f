#!/usr/bin/env bash
# Usage: local.sh SOURCE_DIR SITB
# Runs the workflow on three men, without Slurm.
set -euo pipefail
workflow=$1/tools/workflow
tests=$1/tests/tools/workflow
export SITB=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'echo "local.sh: line $LINENO failed" >&2; cat "$work/log" >&2' ERR
cd "$work"
export PYTHONDONTWRITEBYTECODE=1 XDG_CACHE_HOME=$work/cache NOTES=$work VICTIM=KPvK

cp "$1/tests/data/tight.ini" "my rules.ini"
"$SITB" generate --dir plain --rules "my rules.ini" --men 3 2>log
folder=$(ls plain)
dir="Ma's {own} tables"
export FOLDER=$work/$dir/$folder

where=(--cores 2)
run() {
    : >calls
    snakemake -s "$workflow/Snakefile" "${where[@]}" --config sitb="$tests/sitb-killed-once.sh" \
        dir="$dir" rules="my rules.ini" "$@" >log 2>&1
}
refused() { ! run "${@:2}" && grep -qF -- "$1" log; }
jobs_run() { awk -v command="$1" '$1 == command { print $NF }' calls | sort | xargs; }

refused "unknown setting 'mem'" men=3 mem=1G
refused "KRvX" endings=KRvX
refused "give --memory" men=3 memory=1M
[ ! -e "$dir" ]

# The killed job is tried again, and finds its checkpoint.
run men=3 memory=1G
[ "$(jobs_run generate)" = "KFvK KNvK KPvK KPvK KRvK KSvK" ]
[ "$(jobs_run verify)" = "KFvK KNvK KPvK KRvK KSvK" ]
cmp left found
diff -r "plain/$folder" "$FOLDER"
grep -qE 'Provided resources:.* mem_mb=[^0-9]*1024' log

# Only what has gone is made again, whatever the budget now is.
rm "$FOLDER/KRvK.dtm"
run endings=KRvK,kvkp memory=2G
[ "$(jobs_run generate)" = KRvK ]
diff -r "plain/$folder" "$FOLDER"

# Recoding takes a table in another form as unfinished.
"$SITB" generate --dir "$dir" --rules "my rules.ini" --recode --both-sides KRvK 2>log
run endings=KRvK,KPvK options=--recode
[ "$(jobs_run generate)" = KRvK ]
diff -r "plain/$folder" "$FOLDER"

# A table that fails its check fails the run, and Snakemake removes no table even when told to clean.
size=$(stat -c %s "$FOLDER/KRvK.dtm")
printf damage | dd of="$FOLDER/KRvK.dtm" bs=1 seek=$((size / 2)) conv=notrunc status=none
cp -r "$FOLDER" before
refused "KRvK.dtm" men=3 retries=1
[ "$(jobs_run verify)" = "KRvK KRvK" ]
run men=3 --delete-all-output
diff -r before "$FOLDER"

# An ending by parts is shared among jobs, and its own job only checks it.
"$SITB" generate --dir plain --rules "my rules.ini" KFPvK 2>log
rm -r "$dir"
VICTIM=none run endings=KFPvK whole_men=3 shares=3
[ "$(grep -o -- '--share [0-9/]*' calls | sort | xargs)" = "--share 1/3 --share 2/3 --share 3/3" ]
[ "$(jobs_run verify)" = "KFPvK KFvK KPvK" ]
grep -q ': 0 made' log
counts() { "$SITB" stats --json --rules "my rules.ini" --dir "$1" KFPvK | grep -oE '"(win|draw|loss)": [0-9]+'; }
[ "$(counts "$dir")" = "$(counts plain)" ]

# The Slurm profile, with stand-ins for sbatch and squeue that run a job at once.
mkdir bin
cat >bin/sbatch <<'END'
#!/usr/bin/env bash
echo "$*" >>"$NOTES/submitted"
if "${!#}" >&2; then echo COMPLETED; else echo FAILED; fi >"$NOTES/job-$$"
echo $$
END
cat >bin/squeue <<'END'
#!/usr/bin/env bash
last=${!#}
cat "$NOTES/job-${last#--jobs=}"
END
# Only a long table is given several threads.
cat >bin/slow-sitb <<'END'
#!/usr/bin/env bash
[ "$1" = plan ] || exec "$QUICK_SITB" "$@"
"$QUICK_SITB" "$@" | sed -E 's/"seconds": [^}]*\}\]/"seconds": 1500}]/'
END
chmod +x bin/*
export QUICK_SITB=$SITB SITB=$work/bin/slow-sitb
# With CI set, Snakemake asks after its jobs every second in place of every ten.
export PATH=$work/bin:$PATH CI=true
where=(--profile "$workflow/slurm")
rm -r "$dir" left found
refused "threads=" men=3
run endings=KPvK threads=4 memory=1G
[ "$(jobs_run generate)" = "KFvK KPvK KPvK" ]
[ "$(grep -c ^plan calls)" -eq 1 ]
cmp left found
cmp "plain/$folder/KPvK.dtm" "$FOLDER/KPvK.dtm"
grep -qE -- '--job-name=sitb-KFvK .*--cpus-per-task=1 --mem=[0-9]+M --time=30 ' submitted
grep -qE -- '--job-name=sitb-KPvK .*--cpus-per-task=4 .*--time=200 ' submitted
