/* What the library asks of a compiler beyond C11, and how it does without. */
#ifndef SIT_CORE_COMPILER_H
#define SIT_CORE_COMPILER_H

/* SIT_RARE marks a function that a hot path seldom calls, and must not take in. */
#ifdef __GNUC__
#define SIT_RARE __attribute__((noinline))
#else
#define SIT_RARE
#endif

#if defined(__MINGW32__) && !defined(__clang__)
#define SIT_PRINTF(text, first) __attribute__((format(gnu_printf, text, first)))
#elif defined(__GNUC__)
#define SIT_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define SIT_PRINTF(text, first)
#endif

#endif
