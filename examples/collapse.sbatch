#!/bin/sh
# A gas run on eight GPUs. Submit it again to go on from its checkpoint.
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --cpus-per-task=8
#SBATCH --time=12:00:00
# This gives the ranks ten minutes to write a checkpoint.
#SBATCH --signal=TERM@600

resume=
[ -e collapse/checkpoint.hdf5 ] && resume=--resume
srun --mpi=pmix fieldwalk sph run gas.hdf5 --until 3 --snapshot-every 0.1 --device cuda -o collapse $resume
