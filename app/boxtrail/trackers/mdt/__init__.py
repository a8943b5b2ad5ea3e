"""MDT: five denoising autoencoders in a particle filter (Dai et al.). Importing it is quick."""
