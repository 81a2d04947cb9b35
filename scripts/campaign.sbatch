#!/usr/bin/env bash
# A campaign as a Slurm array, one shard to a task. A task that is pre-empted or requeued
# carries on from its last batch, for what is left of its time.
#
#   sbatch --array=0-15 --cpus-per-task=8 --time=8:10:00 \
#       scripts/campaign.sbatch DIR SECONDS [OPTION OF lanesmith fuzz]...
#
# Add --gres=gpu:1 for GPUs. LANESMITH names the program if it is not on PATH.
#SBATCH --job-name=lanesmith
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=B:TERM@30
set -euo pipefail

if [ $# -lt 2 ] || [[ ! $2 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: sbatch --array=0-N $0 DIR SECONDS [OPTION]..." >&2
    exit 2
fi
folder=$1 seconds=$2
shift 2

exec "${LANESMITH:-lanesmith}" fuzz -o "$folder" --total-time "$seconds" "$@"
