#!/usr/bin/env bash
#SBATCH --job-name=css-fuzzer
#SBATCH --cpus-per-task=2
#SBATCH --mem=4G
#SBATCH --time=00:30:00
#
# Submits a campaign as a job array, and a job that then merges its shards into FOLDER/merged.
# FOLDER must be on a file system that the nodes share.
#
#   ./slurm.sh SHARDS FOLDER hunt --time 10m
#   ./slurm.sh SHARDS FOLDER fuzz --no-spec-corpus --iterations 10000000 --minimize --per-cause 1
#
# CSS_FUZZER names the program if it is not on the PATH. Name your own tools in
# css-fuzzer.config.json, so that the merge has them too.
set -euo pipefail

if (($# < 3)); then
  echo "usage: $0 SHARDS FOLDER hunt|fuzz [OPTION]..." >&2
  exit 2
fi
step=${CSS_FUZZER_STEP:-submit}
shards=$1
folder=$2
program=${CSS_FUZZER:-css-fuzzer}

case $step in
  submit)
    array=$(CSS_FUZZER_STEP=shard sbatch --parsable --export=ALL --array="1-$shards" "$0" "$@")
    # Not afterok: a hunt that finds a bug exits with 1, and a lost node should cost only its shard.
    CSS_FUZZER_STEP=merge sbatch --export=ALL --dependency="afterany:${array%%;*}" "$0" "$@"
    ;;
  shard)
    exec "$program" "${@:3}" --shard "$SLURM_ARRAY_TASK_ID/$shards" \
      --jobs "$SLURM_CPUS_PER_TASK" --out "$folder/shards/$SLURM_ARRAY_TASK_ID"
    ;;
  merge)
    exec "$program" merge "$folder/shards" --jobs "$SLURM_CPUS_PER_TASK" --out "$folder/merged"
    ;;
esac
