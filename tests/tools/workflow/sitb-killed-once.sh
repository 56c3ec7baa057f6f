#!/usr/bin/env bash
# Stands in for sitb. The first job for the ending $VICTIM is killed once it has saved a checkpoint.
# $NOTES gets the checksums of the checkpoints: "left" from that job, and "found" from the next.
set -euo pipefail
shopt -s nullglob

echo "$*" >>"$NOTES/calls"
if [ "$1" != generate ] || [ "${!#}" != "$VICTIM" ]; then
    exec "$SITB" "$@"
fi
if [ -e "$NOTES/left" ]; then
    [ -e "$NOTES/found" ] || cksum "$FOLDER/$VICTIM".*.checkpoint >"$NOTES/found" </dev/null
    exec "$SITB" "$@"
fi

# A small table may be done before the signal lands.
for _ in {1..50}; do
    "$SITB" "$@" --checkpoint 0.001 &
    saved=()
    while [ ${#saved[@]} -eq 0 ] && kill -0 $! 2>/dev/null; do
        saved=("$FOLDER/$VICTIM".*.checkpoint)
    done
    kill -KILL $! 2>/dev/null || true
    wait $! || true
    saved=("$FOLDER/$VICTIM".*.checkpoint)
    if [ ${#saved[@]} -gt 0 ]; then
        cksum "${saved[@]}" >"$NOTES/left"
        if [ -n "${KILL_WITH_SLURM:-}" ]; then
            # This takes the job's Snakemake too, so that nothing tidies up or reports.
            scancel --full --signal=KILL "$SLURM_JOB_ID"
            sleep 60
        fi
        kill -KILL $$
    fi
    rm -f "$FOLDER/$VICTIM".*
done
echo "no checkpoint of $VICTIM was ever seen" >&2
exit 1
