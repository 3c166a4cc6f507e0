/* Follows points on the wall of a beating heart through a video.

   Each point keeps a patch of what its surroundings look like, and searches for it in a window
   around the place where it last was. So the frames go in order, the points of a frame are
   independent, and so are the pixels of each stage.

   usage: tracking [FRAMES [POINTS]] */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define WIDTH 640
#define HEIGHT 480
#define WINDOW 80
#define PATCH 33
#define PLACES (WINDOW - PATCH + 1) /* where a patch fits, along one side of the window */

typedef unsigned char Frame[HEIGHT][WIDTH];
typedef float Patch[PATCH * PATCH];

/* The top left corner of a patch. */
typedef struct {
  int x, y;
} Point;

typedef struct {
  int frames, points;
  Frame *video;
  Patch *patches; /* for each point */
  Point *path;    /* for each point, where it starts and then where it is in each frame */
} Study;

static int clamp(int value, int low, int high) {
  return value < low ? low : value > high ? high : value;
}

static void track(int frames, int points, Frame *video, Patch *patches, Point *path) {
  float window[WINDOW * WINDOW], patch[PATCH * PATCH], cost[PLACES * PLACES];

  #pragma api data copyin(video[0:frames - 1]) \
      copy(patches[0:points - 1], path[0:(frames + 1) * points - 1])
  {
    for (int frame = 0; frame < frames; frame++) {
      #pragma api compute
      {
        #pragma api parallel private(window, patch, cost) cache(window, patch, cost)
        for (int point = 0; point < points; point++) {
          Point last = path[frame * points + point];
          int left = clamp(last.x - PLACES / 2, 0, WIDTH - WINDOW);
          int top = clamp(last.y - PLACES / 2, 0, HEIGHT - WINDOW);

          /* Cut the window out, and take its brightness away, which varies from frame to frame. */
          int total = 0;
          #pragma api vector(768)
          for (int i = 0; i < WINDOW * WINDOW; i++) {
            int pixel = video[frame][top + i / WINDOW][left + i % WINDOW];
            window[i] = pixel;
            total += pixel;
          }
          float brightness = (float)total / (WINDOW * WINDOW);
          #pragma api vector(768)
          for (int i = 0; i < WINDOW * WINDOW; i++)
            window[i] -= brightness;

          /* Hold the patch against each place in the window. */
          #pragma api vector(768)
          for (int i = 0; i < PATCH * PATCH; i++)
            patch[i] = patches[point][i];
          float least = FLT_MAX;
          #pragma api vector(768)
          for (int place = 0; place < PLACES * PLACES; place++) {
            int corner = place / PLACES * WINDOW + place % PLACES;
            float sum = 0;
            #pragma api sequential
            for (int y = 0; y < PATCH; y++)
              #pragma api sequential
              for (int x = 0; x < PATCH; x++) {
                float difference = window[corner + y * WINDOW + x] - patch[y * PATCH + x];
                sum += difference * difference;
              }
            cost[place] = sum;
            if (sum < least) least = sum;
          }

          /* Move to the first of the places that fit best. */
          int best = PLACES * PLACES - 1;
          #pragma api vector(768)
          for (int place = 0; place < PLACES * PLACES; place++)
            if (cost[place] == least && place < best) best = place;
          int across = best % PLACES, down = best / PLACES;
          path[(frame + 1) * points + point].x = left + across;
          path[(frame + 1) * points + point].y = top + down;

          /* The wall changes its shape, so the patch learns a little from each frame. */
          #pragma api vector(768)
          for (int i = 0; i < PATCH * PATCH; i++)
            patches[point][i] +=
                (window[(down + i / PATCH) * WINDOW + across + i % PATCH] - patch[i]) / 8;
        }
      }
    }
  }
}

/* From 0 to 127, and the same for the same arguments. */
static int noise(unsigned x, unsigned y) {
  unsigned mixed = (x * 40503 + y) * 2654435761u;
  return (mixed ^ mixed >> 15) * 2654435761u >> 25;
}

/* The speckle of the resting tissue, in grains of 4 x 4 pixels. */
static int speckle(int x, int y) { return noise((x + WIDTH) / 4, (y + HEIGHT) / 4); }

/* Tissue that contracts towards the middle and relaxes, and a ring of points on it. */
static Study make_study(int frames, int points) {
  Study s = {frames, points, (Frame *)calloc(frames, sizeof(Frame)),
             (Patch *)calloc(points, sizeof(Patch)),
             (Point *)calloc((frames + 1) * points, sizeof(Point))};
  if (!s.video || !s.patches || !s.path) {
    perror("tracking");
    exit(1);
  }
  for (int frame = 0; frame < frames; frame++) {
    double stretch = 1.06 - 0.06 * cos(frame / 5.0);
    for (int y = 0; y < HEIGHT; y++)
      for (int x = 0; x < WIDTH; x++)
        s.video[frame][y][x] = speckle(WIDTH / 2 + (x - WIDTH / 2) * stretch,
                                       HEIGHT / 2 + (y - HEIGHT / 2) * stretch) +
                               noise(x, frame * HEIGHT + y) / 4 + frame % 32;
  }
  for (int point = 0; point < points; point++) {
    double angle = 2 * acos(-1) * point / points;
    Point *first = &s.path[point];
    first->x = (WIDTH - PATCH) / 2 + lround(200 * cos(angle));
    first->y = (HEIGHT - PATCH) / 2 + lround(160 * sin(angle));
    for (int i = 0; i < PATCH * PATCH; i++)
      s.patches[point][i] = speckle(first->x + i % PATCH, first->y + i / PATCH) - 64;
  }
  return s;
}

static void print_study(const Study *s) {
  for (int point = 0; point < s->points; point++) {
    Point at = s->path[point];
    int travel = 0;
    for (int frame = 1; frame <= s->frames; frame++) {
      Point next = s->path[frame * s->points + point];
      travel += abs(next.x - at.x) + abs(next.y - at.y);
      at = next;
    }
    double contrast = 0;
    for (int i = 0; i < PATCH * PATCH; i++)
      contrast += fabsf(s->patches[point][i]) / (PATCH * PATCH);
    printf("point %d moves %d pixels and ends at %d %d with contrast %.7f\n", point, travel, at.x,
           at.y, contrast);
  }
}

static double now(void) {
  struct timespec time;
  timespec_get(&time, TIME_UTC);
  return time.tv_sec + 1e-9 * time.tv_nsec;
}

int main(int argc, char **argv) {
  int frames = argc > 1 ? atoi(argv[1]) : 104, points = argc > 2 ? atoi(argv[2]) : 50;
  if (frames < 1 || frames > 10000 || points < 1 || points > 10000) {
    fputs("usage: tracking [FRAMES [POINTS]], each 1 to 10000\n", stderr);
    return 2;
  }
  Study s = make_study(frames, points);

  double started = now();
  track(frames, points, s.video, s.patches, s.path);
  fprintf(stderr, "%.6f s\n", now() - started);

  print_study(&s);
  return 0;
}
