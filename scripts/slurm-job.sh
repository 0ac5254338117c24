#!/usr/bin/env bash
# Shares a run among a job's tasks, with a GPU for each, and makes one report from their shards.
#
#   sbatch [OPTIONS] slurm-job.sh OUT [ARGUMENTS OF fftarena run]
#
# OUT is on a file system that all nodes share. fftarena is on the PATH, or FFTARENA names it. If
# the job is queued again or runs out of time, the same command goes on where it stopped.
#
#SBATCH --job-name=fftarena
#SBATCH --ntasks=4
#SBATCH --cpus-per-task=8
#SBATCH --gpus-per-task=1
#SBATCH --time=1:00:00
#SBATCH --requeue
set -uo pipefail

out=${1:?the first argument is the folder for the results}
shift
fftarena=${FFTARENA:-fftarena}

# A wrong answer in one shard must not end the others.
srun --kill-on-bad-exit=0 --wait=0 --cpus-per-task="${SLURM_CPUS_PER_TASK:-1}" \
  "$fftarena" run "$@" --out "$out" --resume
code=$?
"$fftarena" report "$out" || exit $((code != 0 ? code : 2))
exit "$code"
