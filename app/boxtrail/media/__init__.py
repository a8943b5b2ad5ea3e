"""Frame-exact reading of videos and folders of images, and the writing of both."""

from boxtrail.media.images import write_image
from boxtrail.media.video import VIDEO_SUFFIXES, Video, open_video
from boxtrail.media.writer import VideoWriter

__all__ = ["VIDEO_SUFFIXES", "Video", "VideoWriter", "open_video", "write_image"]
