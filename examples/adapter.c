/* An adapter for `certify check --command`. Replace project() with a call to your own code.
 *
 *   cc -O2 -o adapter adapter.c -lm
 *   certify check --command ./adapter --p 0 --p 1 --p 1.5 --p inf
 *   certify check --command ./adapter --set simplex
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The size of an entry, given that the largest one shrinks from `largest` to `top`. */
static double shrink(double size, double largest, double top, double p) {
    double gap = largest - top;
    if (size == 0 || gap == 0) return size;
    if (p == 1) return fmax(top - (largest - size), 0);
    /* Solve top*exp(u) + gap*exp((p-1)*u) = size. From this start Newton's method descends. */
    double log_top = log(top) - log(size), log_gap = log(gap) - log(size);
    double u = fmin(0, fmin(-log_top, -log_gap / (p - 1)));
    for (int round = 0; round < 100; round++) {
        double kept = exp(log_top + u), lost = exp(log_gap + (p - 1) * u);
        double step = log(kept + lost) * (kept + lost) / (kept + (p - 1) * lost);
        if (!(step > 1e-15 * (1 - u))) break;
        u -= step;
    }
    return top * exp(u);
}

static int is_outside(const double *y, size_t d, double largest, double top, double p, double r) {
    double sum = 0;
    for (size_t i = 0; i < d && sum <= 1; i++)
        sum += pow(shrink(fabs(y[i]), largest, top, p) / r, p);
    return sum > 1;
}

static int by_size(const void *a, const void *b) {
    double first = fabs(**(double *const *)a), second = fabs(**(double *const *)b);
    return (first < second) - (first > second);
}

static void *resize(void *memory, size_t bytes) {
    if (!(memory = realloc(memory, bytes))) abort();
    return memory;
}

/* Projects y in place, for p = 0 and p from 1 to infinity. */
static void project(double *y, size_t d, double p, double radius) {
    if (p == 0) {
        double **order = resize(NULL, d * sizeof *order);
        for (size_t i = 0; i < d; i++) order[i] = y + i;
        qsort(order, d, sizeof *order, by_size);
        for (size_t i = 0; i < d; i++)
            if (i >= radius) *order[i] = 0;
        free(order);
        return;
    }
    if (isinf(p) || radius == 0) {
        for (size_t i = 0; i < d; i++) y[i] = fmax(-radius, fmin(y[i], radius));
        return;
    }
    double largest = 0;
    for (size_t i = 0; i < d; i++) largest = fmax(largest, fabs(y[i]));
    if (!is_outside(y, d, largest, largest, p, radius)) return;
    /* Bisect on the answer's largest entry until the bracket cannot be halved. */
    double low = 0, high = fmin(largest, radius);
    for (double top = high / 2; low < top && top < high; top = low + (high - low) / 2)
        if (is_outside(y, d, largest, top, p, radius)) high = top;
        else low = top;
    for (size_t i = 0; i < d; i++) y[i] = copysign(shrink(fabs(y[i]), largest, low, p), y[i]);
}

/* Projects y in place onto the simplex, by bisection on the answer's largest entry. */
static void project_simplex(double *y, size_t d, double total) {
    double largest = -INFINITY, low = 0, high = total;
    for (size_t i = 0; i < d; i++) largest = fmax(largest, y[i]);
    for (double top = high / 2; low < top && top < high; top = low + (high - low) / 2) {
        double sum = 0;
        for (size_t i = 0; i < d; i++) sum += fmax(top - (largest - y[i]), 0);
        if (sum >= total) high = top;
        else low = top;
    }
    for (size_t i = 0; i < d; i++) y[i] = fmax(high - (largest - y[i]), 0);
}

/* The protocol. No key comes twice and ids need no escapes, so a search for a key will do. */

static char *value_of(char *line, const char *key) {
    char *found = strstr(line, key);
    if (!found) abort();
    found += strlen(key);
    return found + strspn(found, ": \"[");
}

/* An infinity comes as a string, which strtod reads too. */
static double number(char *line, const char *key) { return strtod(value_of(line, key), NULL); }

static char *read_line(void) {
    static char *line;
    static size_t room;
    size_t length = 0;
    for (int c; (c = getchar()) != EOF; line[length++] = (char)c) {
        if (length == room) line = resize(line, room = 2 * room + 256);
        if (c == '\n') {
            line[length] = '\0';
            return line;
        }
    }
    return NULL;
}

int main(void) {
    for (char *line; (line = read_line());) {
        char *id = value_of(line, "\"id\"");
        printf("{\"id\": \"%.*s\", ", (int)strcspn(id, "\""), id);
        /* Protocol 1 is the plain ball, and protocol 2 names its set. */
        int is_ball = number(line, "\"protocol\"") == 1;
        double p = is_ball ? number(line, "\"p\"") : 1;
        int is_simplex = strstr(line, "\"simplex\"") && !strstr(line, "\"cap\"");
        if (is_ball ? 0 < p && p < 1 : !is_simplex) {
            puts("\"skip\": \"only the simplex, and balls with p = 0 or p >= 1\"}");
        } else {
            double *y = resize(NULL, strlen(line) * sizeof *y);
            size_t d = 0;
            for (char *next = value_of(line, "\"y\""); *next != ']'; next += strspn(next, "\", "))
                y[d++] = strtod(next, &next);
            if (is_ball) project(y, d, p, number(line, "\"radius\""));
            else project_simplex(y, d, number(line, "\"total\""));
            printf("\"x\": [");
            for (size_t i = 0; i < d; i++) printf("%s%.17g", i ? ", " : "", y[i]);
            puts("]}");
            free(y);
        }
        fflush(stdout); /* The next request waits for this reply. */
    }
    return 0;
}
