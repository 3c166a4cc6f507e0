/* Gives buffers their memory, and copies and converts their contents. */
#include <stdlib.h>
#include <string.h>

#include "internal.h"

static size_t size_of(int type) { return (size_t)type % HEDDLE_SIGNED; }

size_t heddle_device_bytes(const heddle_parameter *parameter, size_t host_bytes) {
  return parameter->host_type
             ? host_bytes / size_of(parameter->host_type) * size_of(parameter->device_type)
             : host_bytes;
}

static uint64_t integer_at(const void *array, int type, size_t at) {
  bool sign = type < HEDDLE_UNSIGNED;
  switch (size_of(type)) {
    case 1: return sign ? (uint64_t)((const int8_t *)array)[at] : ((const uint8_t *)array)[at];
    case 2: return sign ? (uint64_t)((const int16_t *)array)[at] : ((const uint16_t *)array)[at];
    case 4: return sign ? (uint64_t)((const int32_t *)array)[at] : ((const uint32_t *)array)[at];
    default: return ((const uint64_t *)array)[at];
  }
}

static void set_integer(void *array, int type, size_t at, uint64_t value) {
  switch (size_of(type)) {
    case 1: ((uint8_t *)array)[at] = (uint8_t)value; break;
    case 2: ((uint16_t *)array)[at] = (uint16_t)value; break;
    case 4: ((uint32_t *)array)[at] = (uint32_t)value; break;
    default: ((uint64_t *)array)[at] = value;
  }
}

/* Between `float` and `double`, or between integers. */
static void convert(void *to, int to_type, const void *from, int from_type, size_t count) {
  if (to_type < HEDDLE_FLOATING) {
    for (size_t at = 0; at < count; at++) set_integer(to, to_type, at, integer_at(from, from_type, at));
  } else if (size_of(to_type) == sizeof(float)) {
    for (size_t at = 0; at < count; at++) ((float *)to)[at] = (float)((const double *)from)[at];
  } else {
    for (size_t at = 0; at < count; at++) ((double *)to)[at] = ((const float *)from)[at];
  }
}

void heddle_free(heddle_buffer *buffer) {
  heddle_driver *driver = buffer->driver;
  if (buffer->memory && driver->plugin->release) {
    pthread_mutex_lock(&driver->device->use);
    driver->plugin->release(driver->number, buffer->memory);
    pthread_mutex_unlock(&driver->device->use);
  } else {
    free(buffer->memory);
  }
  buffer->memory = NULL;
  buffer->capacity = 0;
  buffer->current = false;
  buffer->range = buffer->dirty = (heddle_range){0, 0};
}

bool heddle_reserve(heddle_buffer *buffer, heddle_driver *driver, size_t bytes) {
  if (buffer->memory && buffer->driver->space == driver->space && bytes <= buffer->capacity) {
    return true;
  }
  heddle_free(buffer);
  buffer->driver = driver;
  if (driver->plugin->allocate) {
    pthread_mutex_lock(&driver->device->use);
    buffer->memory = driver->plugin->allocate(driver->number, bytes);
    pthread_mutex_unlock(&driver->device->use);
  } else {
    buffer->memory = malloc(bytes);
  }
  buffer->capacity = buffer->memory ? bytes : 0;
  return buffer->memory != NULL;
}

static bool copy(const heddle_buffer *buffer, bool up, void *to, const void *from, size_t bytes) {
  heddle_driver *driver = buffer->driver;
  const heddle_plugin *plugin = driver->plugin;
  heddle_trace(buffer->codelet->label, "%s %s, %zu bytes %s %s", up ? "upload" : "download",
               buffer->parameter->name, bytes, up ? "to" : "from", driver->device->name);
  if (!plugin->upload) {
    memcpy(to, from, bytes);
    return true;
  }
  pthread_mutex_lock(&driver->device->use);
  int status = (up ? plugin->upload : plugin->download)(driver->number, to, from, bytes);
  pthread_mutex_unlock(&driver->device->use);
  return status == 0;
}

bool heddle_upload(const heddle_buffer *buffer) {
  const heddle_parameter *parameter = buffer->parameter;
  const void *host = (const void *)buffer->range.start;
  size_t bytes = heddle_device_bytes(parameter, buffer->range.end - buffer->range.start);
  if (!parameter->host_type) return copy(buffer, true, buffer->memory, host, bytes);
  void *converted = malloc(bytes);
  if (!converted) return false;
  convert(converted, parameter->device_type, host, parameter->host_type,
          bytes / size_of(parameter->device_type));
  bool done = copy(buffer, true, buffer->memory, converted, bytes);
  free(converted);
  return done;
}

void heddle_download(const heddle_buffer *buffer, heddle_range part) {
  const heddle_parameter *parameter = buffer->parameter;
  const char *from = buffer->memory + heddle_device_bytes(parameter, part.start - buffer->range.start);
  size_t bytes = heddle_device_bytes(parameter, part.end - part.start);
  void *converted = parameter->host_type ? heddle_new(bytes) : NULL;
  if (!copy(buffer, false, converted ? converted : (void *)part.start, from, bytes)) {
    heddle_stop(buffer->codelet->label, "cannot download `%s`, of which %s has the only current copy",
                parameter->name, buffer->driver->device->name);
  }
  if (converted) {
    convert((void *)part.start, parameter->host_type, converted, parameter->device_type,
            bytes / size_of(parameter->device_type));
    free(converted);
  }
}
